/* An SCTP association that carries one data channel: stream 0, unordered, and never repeated.
 *
 * usrsctp keeps its state in globals, so a process has one stack, and one thread uses it. */
#ifndef SERVER_GATEWAY_ASSOCIATION_H
#define SERVER_GATEWAY_ASSOCIATION_H

#include "server/gateway/layer.h"

typedef struct association association;

void associations_start(void);
/* Runs every association's timers. */
void associations_advance(uint32_t elapsed_ms);
/* Once all are destroyed. */
void associations_stop(void);

/* Both ends call each other at once, so this transmits. */
association *association_create(layer_hooks hooks);
void association_destroy(association *self);

/* False once it has ended, as a message of more than WIRE_DATAGRAM_BYTES ends it. */
bool association_receive(association *self, const uint8_t *packet, size_t bytes);
/* A message is dropped if much is waiting to be sent. */
void association_send(association *self, const uint8_t *message, size_t bytes);

#endif
