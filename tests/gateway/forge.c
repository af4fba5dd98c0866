#include "tests/gateway/forge.h"

#include <gnutls/crypto.h>
#include <stdio.h>
#include <string.h>

size_t forge_frame(uint8_t *frame, uint8_t first_byte, const void *data, size_t bytes)
{
    static const uint8_t mask[] = {0x5A, 0x01, 0xC3, 0x7E};
    uint8_t *next = frame;
    *next++ = first_byte;
    *next++ = (uint8_t)(0x80 | (bytes < 126 ? bytes : 126));
    if (bytes >= 126) {
        *next++ = (uint8_t)(bytes >> 8);
        *next++ = (uint8_t)bytes;
    }
    next = mempcpy(next, mask, sizeof mask);
    for (size_t i = 0; i < bytes; i++)
        *next++ = ((const uint8_t *)data)[i] ^ mask[i % sizeof mask];
    return (size_t)(next - frame);
}

size_t forge_stun(uint8_t packet[FORGED_STUN_BYTES], const char *user, const char *password)
{
    enum { USER_AT = 24, SIGNATURE_BYTES = 20 };
    static const uint8_t start[USER_AT] = {0, 1, 0, 0, 0x21, 0x12, 0xA4, 0x42, 1, 2, 3, 4,
                                           5, 6, 7, 8, 9,    10,   11,   12,   0, 6, 0, 0};
    memset(packet, 0, FORGED_STUN_BYTES);
    memcpy(packet, start, sizeof start);
    int user_bytes = sprintf((char *)packet + USER_AT, "%.100s:peer", user);
    packet[USER_AT - 1] = (uint8_t)user_bytes;
    size_t at = USER_AT + ((size_t)user_bytes + 3) / 4 * 4, bytes = at + 4 + SIGNATURE_BYTES;
    packet[3] = (uint8_t)(bytes - 20);
    packet[at + 1] = 8;
    packet[at + 3] = SIGNATURE_BYTES;
    gnutls_hmac_fast(GNUTLS_MAC_SHA1, password, strlen(password), packet, at, packet + at + 4);
    return bytes;
}

size_t forge_upgrade(char *request, size_t room, const char *path, const char *headers)
{
    return (size_t)snprintf(request, room,
                            "GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n"
                            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                            "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\n%s\r\n",
                            path, headers);
}
