/* What a browser would write, built here without the server's code. */
#ifndef TESTS_GATEWAY_FORGE_H
#define TESTS_GATEWAY_FORGE_H

#include <stddef.h>
#include <stdint.h>

/* The first byte of a WebSocket frame. */
enum { FRAME_FINAL = 0x80, FRAME_TEXT = 1, FRAME_BINARY = 2, FRAME_CLOSE = 8, FRAME_PING = 9 };
enum { FRAME_HEADER_BYTES = 8, FORGED_STUN_BYTES = 256 };

/* Each returns the size. A frame is masked, and holds less than 64 kB. */
size_t forge_frame(uint8_t *frame, uint8_t first_byte, const void *data, size_t bytes);
size_t forge_stun(uint8_t packet[FORGED_STUN_BYTES], const char *user, const char *password);
/* `headers` are whole lines, each with its CR and LF. */
size_t forge_upgrade(char *request, size_t room, const char *path, const char *headers);

#endif
