/* Sealed datagrams: a header, an encrypted message and a tag, each accepted at most once.
 *
 * The header is two bytes, high first: a set bit, the "move" bit and the low 14 bits of the
 * sender's counter. From a client, the connection's id follows. */
#ifndef COMMON_SECURE_SEAL_H
#define COMMON_SECURE_SEAL_H

#include "common/secure/datagram.h"

#define SEAL_BIT 0x80
/* The message is a probe's cookie, which proves the address that it comes from. */
#define SEAL_MOVE_BIT 0x40
#define SEAL_SERVER_HEADER_BYTES 2
#define SEAL_CLIENT_HEADER_BYTES (SEAL_SERVER_HEADER_BYTES + DATAGRAM_ID_BYTES)

typedef struct {
    uint8_t key[NOISE_KEY_BYTES];
    uint64_t counter; /* The last one used. */
} seal_sender;

typedef struct {
    uint8_t key[NOISE_KEY_BYTES];
    uint64_t counter; /* The highest accepted. */
    uint64_t seen;    /* Bit n stands for `counter` - n. */
} seal_receiver;

typedef enum { SEAL_REJECTED, SEAL_NEWEST, SEAL_LATE } seal_opening;

/* Counters start at 1, since the verdict takes 0. */
void seal_start(noise *finished, bool is_client, seal_sender *sender, seal_receiver *receiver);

/* Seals in place. The message, and a client's id, are already in `datagram`. Returns its size. */
size_t seal_close(seal_sender *sender, uint8_t flags, uint8_t *datagram, size_t header_bytes,
                  size_t message_bytes);

/* `message` gets all but the header and tag. A rejected datagram leaves `receiver` as it was. */
seal_opening seal_open(seal_receiver *receiver, const uint8_t *datagram, size_t datagram_bytes,
                       size_t header_bytes, uint8_t *message);

#endif
