/* Checks the lengths in an SCTP packet. usrsctp 0.9.5 trusts those in an INIT, and never returns
 * from one that is zero. */
#ifndef SERVER_GATEWAY_CHUNKS_H
#define SERVER_GATEWAY_CHUNKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether chunks fill the packet, and an INIT or INIT ACK is alone and filled by its parameters. */
bool chunks_are_whole(const uint8_t *packet, size_t bytes);

#endif
