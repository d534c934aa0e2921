# Build it in the unpacked zip: docker build -f deploy/Dockerfile -t throng .
FROM eclipse-temurin:25-jdk

RUN useradd --system --uid 7777 throng \
  && install -d -o throng /var/lib/throng

COPY lib /opt/throng/lib
COPY throng throng.jar jvm.options /opt/throng/

# The key must belong to this user: throng token --new-key game.key --reader 7777
# Kubernetes can check runAsNonRoot only against a number.
USER 7777
ENV THRONG_CONFIG=/etc/throng/throng.toml THRONG_DATA_DIR=/var/lib/throng
VOLUME /var/lib/throng
EXPOSE 7777/udp 7777/tcp

# The launcher becomes the JVM, so SIGTERM reaches it.
ENTRYPOINT ["/opt/throng/throng"]
CMD ["serve"]
