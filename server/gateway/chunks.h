/* Checks what usrsctp 0.9.5 takes on trust in an SCTP packet. It never returns from an INIT's
 * parameter of no length, and searches its queue for every number that a SACK's gap blocks span. */
#ifndef SERVER_GATEWAY_CHUNKS_H
#define SERVER_GATEWAY_CHUNKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Minutes of snapshots, where a real gap is closed within seconds. */
enum { CHUNKS_MOST_SPANNED = 4096 };

/* Whether chunks fill the packet, an INIT or INIT ACK is alone and filled by its parameters, and
 * gap blocks span no more than that in all. */
bool chunks_are_sound(const uint8_t *packet, size_t bytes);

#endif
