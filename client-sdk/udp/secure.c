#include "client-sdk/core/memory.h"
#include "client-sdk/core/reasons.h"
#include "client-sdk/core/stopwatch.h"
#include "common/secure/dialer.h"

#include <chicane/secure.h>
#include <sodium.h>
#include <string.h>

_Static_assert(CHICANE_KEY_BYTES == IDENTITY_SEED_BYTES, "a driver's key is a seed");
_Static_assert(CHICANE_DATAGRAM_BYTES == WIRE_DATAGRAM_BYTES, "buffers are passed through");

struct chicane_secure {
    stopwatch watch;
    dialer line;
};

chicane_status chicane_key_generate(chicane_key *key)
{
    if (sodium_init() < 0)
        return CHICANE_ERR_SYSTEM;
    randombytes_buf(key->bytes, sizeof key->bytes);
    return CHICANE_OK;
}

void chicane_key_to_text(const chicane_key *key, char text[CHICANE_KEY_TEXT_BYTES])
{
    sodium_bin2hex(text, CHICANE_KEY_TEXT_BYTES, key->bytes, sizeof key->bytes);
}

chicane_status chicane_key_from_text(const char *text, chicane_key *key)
{
    size_t bytes = 0;
    int error =
        sodium_hex2bin(key->bytes, sizeof key->bytes, text, strlen(text), " \t\r\n", &bytes, NULL);
    return error || bytes != sizeof key->bytes ? CHICANE_ERR_MALFORMED : CHICANE_OK;
}

size_t chicane_secure_bytes(void)
{
    return sizeof(chicane_secure);
}

chicane_status chicane_secure_init(void *memory, size_t memory_bytes, const chicane_key *driver_key,
                                   const chicane_key *server_key, uint32_t now_us,
                                   chicane_secure **secure)
{
    if (!memory_suits(memory, memory_bytes, sizeof(chicane_secure)))
        return CHICANE_ERR_MEMORY;
    if (sodium_init() < 0)
        return CHICANE_ERR_SYSTEM;
    identity_pair own;
    uint8_t seed[DIALER_SEED_BYTES];
    identity_noise_pair(driver_key->bytes, &own);
    randombytes_buf(seed, sizeof seed);

    chicane_secure *self = memory;
    self->watch = (stopwatch){0};
    stopwatch_advance(&self->watch, now_us);
    dialer_start(&self->line, &own, server_key ? server_key->bytes : NULL, seed, self->watch.ms);
    sodium_memzero(&own, sizeof own);
    sodium_memzero(seed, sizeof seed);
    *secure = self;
    return CHICANE_OK;
}

size_t chicane_secure_next_datagram(chicane_secure *secure, uint32_t now_us,
                                    uint8_t datagram[CHICANE_DATAGRAM_BYTES])
{
    stopwatch_advance(&secure->watch, now_us);
    return dialer_poll(&secure->line, secure->watch.ms, datagram);
}

size_t chicane_secure_receive(chicane_secure *secure, const uint8_t *datagram,
                              size_t datagram_bytes, uint32_t now_us,
                              uint8_t message[CHICANE_MESSAGE_BYTES])
{
    stopwatch_advance(&secure->watch, now_us);
    return dialer_receive(&secure->line, datagram, datagram_bytes, secure->watch.ms, message);
}

size_t chicane_secure_seal(chicane_secure *secure, const uint8_t *message, size_t message_bytes,
                           uint8_t datagram[CHICANE_DATAGRAM_BYTES])
{
    return dialer_seal(&secure->line, message, message_bytes, datagram);
}

chicane_link_state chicane_secure_state(const chicane_secure *secure)
{
    if (secure->line.state == DIALER_OPEN)
        return CHICANE_LINK_OPEN;
    return secure->line.state == DIALER_FAILED ? CHICANE_LINK_CLOSED : CHICANE_LINK_OPENING;
}

chicane_reason chicane_secure_reason(const chicane_secure *secure)
{
    return secure->line.state == DIALER_FAILED ? reason_of_closing(secure->line.closing)
                                               : CHICANE_REASON_NONE;
}

bool chicane_secure_server_key(const chicane_secure *secure, chicane_key *key)
{
    bool proved = secure->line.state == DIALER_OPEN ||
                  chicane_secure_reason(secure) == CHICANE_REASON_SERVER_KEY_CHANGED;
    if (proved)
        memcpy(key->bytes, secure->line.server_key, sizeof key->bytes);
    return proved;
}

bool chicane_recording_is_intact(const uint8_t *file, size_t file_bytes)
{
    return file && identity_is_signed(file, file_bytes);
}
