#include "login.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>
#else
#include <arpa/inet.h>
#include <unistd.h>
#define SOCKET int
#define closesocket close
#endif

/* Returns the response's length. The server closes the connection after it. */
static int exchange(unsigned short port, const char *request, char *response, int capacity) {
#ifdef _WIN32
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
#endif
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    SOCKET connection = socket(AF_INET, SOCK_STREAM, 0);
    int length = 0;
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(connection, request, strlen(request), 0) > 0) {
        for (int count; (count = (int)recv(connection, response + length, capacity - length, 0)) > 0;) {
            length += count;
        }
    }
    closesocket(connection);
    return length;
}

int fetch_token(const char *url, const char *account, uint8_t token[THRONG_TOKEN_BYTES]) {
    unsigned short port = 0;
    char path[64] = "";
    char request[512];
    char response[2 * THRONG_TOKEN_BYTES] = "";
    if (sscanf(url, "http://127.0.0.1:%hu%63s", &port, path) != 2) {
        printf("ERROR: %s is not on loopback\n", url);
        return 0;
    }
    snprintf(request, sizeof request,
             "POST %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Type: application/x-throng-login\r\n"
             "Content-Length: %d\r\nConnection: close\r\n\r\n%s",
             path, port, (int)strlen(account), account);
    int length = exchange(port, request, response, sizeof response - 1);
    if (strncmp(response, "HTTP/1.1 200", 12) != 0 || length < THRONG_TOKEN_BYTES) {
        printf("ERROR: the login answered %s\n", response);
        return 0;
    }
    memcpy(token, response + length - THRONG_TOKEN_BYTES, THRONG_TOKEN_BYTES);
    return 1;
}
