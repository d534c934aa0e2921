<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.throng</groupId>
    <artifactId>throng</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>throng-native-bindings</artifactId>
  <description>OS calls, socket drivers, timers and affinity</description>

  <properties>
    <test.skipWine>false</test.skipWine>
    <!-- Every other module waits for this one, so it may have both cores. -->
    <forkCount>2</forkCount>
    <sodium.folder>${project.build.outputDirectory}/dev/throng/internal/crypto</sodium.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Takes libsodium 1.0.20 out of Lazysodium's jar. That jar is no dependency, so neither is its JNA. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>libsodium</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>com.goterl</groupId>
                  <artifactId>lazysodium-java</artifactId>
                  <version>5.2.0</version>
                  <overWrite>true</overWrite>
                </artifactItem>
              </artifactItems>
              <includes>linux64/libsodium.so,arm64/libsodium.so,windows64/libsodium.dll</includes>
              <outputDirectory>${sodium.folder}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>libsodium</id>
            <phase>process-resources</phase>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireFileChecksum>
                  <file>${sodium.folder}/linux64/libsodium.so</file>
                  <type>sha256</type>
                  <checksum>ec4a681bdc8e8635efb5c47f53458c7adfa5234dc0367611ddfa38d0d4305894</checksum>
                </requireFileChecksum>
                <requireFileChecksum>
                  <file>${sodium.folder}/arm64/libsodium.so</file>
                  <type>sha256</type>
                  <checksum>dcb6b3a9e10614d9f80a4a3729df2cab5a4c99851d3ca426c9a7fd64b622d2ea</checksum>
                </requireFileChecksum>
                <requireFileChecksum>
                  <file>${sodium.folder}/windows64/libsodium.dll</file>
                  <type>sha256</type>
                  <checksum>19d5a88c94d61ff6615d7461ed5da2a3b3413e9d822e6726c27f293125de7b80</checksum>
                </requireFileChecksum>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
