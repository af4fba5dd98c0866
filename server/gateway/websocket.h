/* The server's end of a WebSocket, with no socket in it: bytes in, messages out, and back. */
#ifndef SERVER_GATEWAY_WEBSOCKET_H
#define SERVER_GATEWAY_WEBSOCKET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct websocket websocket;

typedef enum { WEBSOCKET_BINARY, WEBSOCKET_TEXT } websocket_kind;

typedef struct {
    void *context;
    /* Asked at the start of every frame, of any kind. Refusing one ends the socket. */
    bool (*allow_frame)(void *context);
    /* At most WIRE_DATAGRAM_BYTES. A longer message ends the socket. */
    void (*message)(void *context, websocket_kind kind, const uint8_t *data, size_t bytes);
} websocket_hooks;

websocket *websocket_create(websocket_hooks hooks);
void websocket_destroy(websocket *self);

/* False once the peer has closed or broken a rule. A farewell may then be waiting to be written. */
bool websocket_receive(websocket *self, const uint8_t *data, size_t bytes);
/* A message is dropped, as a datagram would be, while much is waiting to be written. */
void websocket_send(websocket *self, websocket_kind kind, const void *data, size_t bytes);
void websocket_ping(websocket *self);

/* The bytes to write to the socket, and then how many of them were written. */
const uint8_t *websocket_unwritten(const websocket *self, size_t *bytes);
void websocket_wrote(websocket *self, size_t bytes);

#endif
