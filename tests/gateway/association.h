/* A browser's end of the SCTP in a data channel: stream 0, unordered, and never repeated. It is a
 * whole stack, against which the server's own part of one is tested.
 *
 * usrsctp keeps its state in globals, so a process has one stack, and one thread uses it. */
#ifndef TESTS_GATEWAY_ASSOCIATION_H
#define TESTS_GATEWAY_ASSOCIATION_H

#include "server/gateway/layer.h"

typedef struct association association;

void associations_start(void);
/* Runs every association's timers. */
void associations_advance(uint32_t elapsed_ms);

/* It calls the server at once. */
association *association_create(layer_hooks hooks);
void association_destroy(association *self);

/* False once it has ended, as a message of more than WIRE_DATAGRAM_BYTES ends it. */
bool association_receive(association *self, const uint8_t *packet, size_t bytes);
/* A message is dropped if much is waiting to be sent. */
void association_send(association *self, const uint8_t *message, size_t bytes);

#endif
