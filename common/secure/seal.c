#include "common/secure/seal.h"

#include "common/wire/wire.h"

#define WINDOW 64

void seal_start(noise *finished, bool is_client, seal_sender *sender, seal_receiver *receiver)
{
    if (is_client)
        noise_split(finished, sender->key, receiver->key);
    else
        noise_split(finished, receiver->key, sender->key);
    sender->counter = receiver->counter = 0;
    receiver->seen = 1;
}

size_t seal_close(seal_sender *sender, uint8_t flags, uint8_t *datagram, size_t header_bytes,
                  size_t message_bytes)
{
    uint64_t counter = ++sender->counter;
    datagram[0] = (uint8_t)(SEAL_BIT | flags | (counter & WIRE_SHORT_MASK) >> 8);
    datagram[1] = (uint8_t)counter;
    uint8_t *message = datagram + header_bytes;
    noise_encrypt(sender->key, counter, datagram, header_bytes, message, message_bytes, message);
    return header_bytes + message_bytes + NOISE_TAG_BYTES;
}

seal_opening seal_open(seal_receiver *receiver, const uint8_t *datagram, size_t datagram_bytes,
                       size_t header_bytes, uint8_t *message)
{
    size_t message_bytes = datagram_bytes - header_bytes - NOISE_TAG_BYTES;
    if (message_bytes > WIRE_MESSAGE_BYTES) /* Or too short, and so wrapped. */
        return SEAL_REJECTED;
    /* Nothing behind the window is wanted, so all the other values can stand for later counters. */
    uint64_t oldest = receiver->counter < WINDOW ? 0 : receiver->counter - (WINDOW - 1);
    uint32_t low_bits = (uint32_t)datagram[0] << 8 | datagram[1];
    uint64_t counter = oldest + ((low_bits - oldest) & WIRE_SHORT_MASK);
    bool late = counter <= receiver->counter;
    if ((late && receiver->seen >> (receiver->counter - counter) & 1) ||
        !noise_decrypt(receiver->key, counter, datagram, header_bytes, datagram + header_bytes,
                       message_bytes, message))
        return SEAL_REJECTED;
    if (late) {
        receiver->seen |= (uint64_t)1 << (receiver->counter - counter);
        return SEAL_LATE;
    }
    uint64_t step = counter - receiver->counter;
    receiver->seen = (step < WINDOW ? receiver->seen << step : 0) | 1;
    receiver->counter = counter;
    return SEAL_NEWEST;
}
