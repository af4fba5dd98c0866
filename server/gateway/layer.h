/* What a layer of a data channel is given to reach those on either side of it. */
#ifndef SERVER_GATEWAY_LAYER_H
#define SERVER_GATEWAY_LAYER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that is taken from the network at once. Browsers keep to less. */
enum { LAYER_PACKET_BYTES = 1500 };

typedef void layer_hook(void *context, const uint8_t *data, size_t bytes);

/* Neither hook may destroy the layer. */
typedef struct {
    void *context;
    layer_hook *transmit; /* Down, towards the network. */
    layer_hook *deliver;  /* Up, towards the game. */
} layer_hooks;

#endif
