/* A client's end of the connectionless query, which may be broadcast to find servers on a LAN. */
#ifndef COMMON_SECURE_QUERY_H
#define COMMON_SECURE_QUERY_H

#include "common/secure/datagram.h"
#include "common/wire/wire.h"

/* `token` is random, and comes back in the answer. Returns the datagram's size. */
size_t query_write(const uint8_t token[DATAGRAM_TOKEN_BYTES],
                   uint8_t datagram[WIRE_DATAGRAM_BYTES]);

#define QUERY_ARENA_BYTES 16384

/* NULL unless the datagram answers `token`. The result lives in `memory`, which is 8-byte aligned.
 * Its key is whole and its strings are never NULL, but they may hold any bytes. */
const Chicane__ServerInfo *query_read(const uint8_t token[DATAGRAM_TOKEN_BYTES],
                                      const uint8_t *datagram, size_t datagram_bytes, void *memory,
                                      size_t memory_bytes);

#endif
