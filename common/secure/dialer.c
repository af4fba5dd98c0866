#include "common/secure/dialer.h"

#include "common/math/random.h"

#include <sodium.h>
#include <string.h>

#define UNANSWERED_RETRY_MS 200
/* A server that has answered but not let us in may be dropping handshakes in a flood. Trying more
 * often gives us more chances. */
#define ANSWERED_RETRY_MS 80
/* Keeps retries out of step with the server's tick and with other clients. */
#define RETRY_JITTER_MS 60
/* After this long the server has probably forgotten the handshake. */
#define PROVING_MS 2500
#define DISTRUST_REPEATS 2

static void greet(dialer *self, uint32_t now_ms)
{
    uint8_t ephemeral[NOISE_KEY_BYTES];
    noise_draw_secret(self->seed, ephemeral);
    noise_start(&self->handshake, (const uint8_t *)DATAGRAM_PROLOGUE, strlen(DATAGRAM_PROLOGUE),
                ephemeral);
    sodium_memzero(ephemeral, sizeof ephemeral);
    self->hello = (datagram_hello){.kind = DATAGRAM_HELLO, .version = WIRE_VERSION};
    noise_write_first(&self->handshake, NULL, 0, self->hello.noise);
    memcpy(&self->jitter, self->hello.noise, sizeof self->jitter);
    self->state = DIALER_GREETING;
    self->answered = false;
    self->due_ms = now_ms;
}

void dialer_start(dialer *self, const identity_pair *own, const uint8_t *pinned_key,
                  const uint8_t seed[DIALER_SEED_BYTES], uint32_t now_ms)
{
    dialer fresh = {.own = *own, .pinned = pinned_key != NULL, .started_ms = now_ms};
    if (pinned_key)
        memcpy(fresh.server_key, pinned_key, sizeof fresh.server_key);
    memcpy(fresh.seed, seed, sizeof fresh.seed);
    *self = fresh; /* By way of a copy, since the arguments may point into the last attempt. */
    sodium_memzero(&fresh, sizeof fresh);
    greet(self, now_ms);
}

static void fail(dialer *self, Chicane__Closing closing)
{
    self->state = DIALER_FAILED;
    self->closing = closing;
}

static size_t copy_out(uint8_t *datagram, const void *built, size_t bytes)
{
    memcpy(datagram, built, bytes);
    return bytes;
}

static size_t seal_out(dialer *self, uint8_t flags, const uint8_t *message, size_t message_bytes,
                       uint8_t *datagram)
{
    memmove(datagram + SEAL_CLIENT_HEADER_BYTES, message, message_bytes);
    memcpy(datagram + SEAL_SERVER_HEADER_BYTES, self->id, sizeof self->id);
    return seal_close(&self->sender, flags, datagram, SEAL_CLIENT_HEADER_BYTES, message_bytes);
}

static size_t poll_handshake(dialer *self, uint32_t now_ms, uint8_t *datagram)
{
    if (now_ms - self->started_ms >= DIALER_PATIENCE_MS) {
        fail(self, CHICANE__CLOSING__CLOSING_NO_ANSWER);
        return 0;
    }
    if (self->state == DIALER_PROVING && now_ms - self->proving_ms >= PROVING_MS)
        greet(self, now_ms);
    if (wire_after(now_ms, self->due_ms) < 0)
        return 0;
    self->due_ms = now_ms + (self->answered ? ANSWERED_RETRY_MS : UNANSWERED_RETRY_MS) +
                   random_below(&self->jitter, RETRY_JITTER_MS);
    return self->state == DIALER_GREETING ? copy_out(datagram, &self->hello, sizeof self->hello)
                                          : copy_out(datagram, &self->proof, sizeof self->proof);
}

size_t dialer_poll(dialer *self, uint32_t now_ms, uint8_t datagram[WIRE_DATAGRAM_BYTES])
{
    if (self->state == DIALER_GREETING || self->state == DIALER_PROVING)
        return poll_handshake(self, now_ms, datagram);
    if (self->distrusts_owed > 0) {
        self->distrusts_owed--;
        datagram_distrust distrust = {.kind = DATAGRAM_DISTRUST};
        memcpy(distrust.token, self->hello.noise, sizeof distrust.token);
        return copy_out(datagram, &distrust, sizeof distrust);
    }
    /* Anyone can send probes, so the answers are spaced out. */
    if (self->move_owed && now_ms - self->moved_ms >= ANSWERED_RETRY_MS) {
        self->move_owed = false;
        self->moved_ms = now_ms;
        return seal_out(self, SEAL_MOVE_BIT, self->move_cookie, sizeof self->move_cookie, datagram);
    }
    return 0;
}

static void read_cookie(dialer *self, const datagram_cookie *cookie, uint32_t now_ms)
{
    memcpy(self->hello.cookie, cookie->cookie, sizeof cookie->cookie);
    if (!self->answered)
        self->due_ms = now_ms;
    self->answered = true;
}

static void read_challenge(dialer *self, const datagram_challenge *challenge, uint32_t now_ms)
{
    if (!noise_read_second(&self->handshake, challenge->noise, NULL, 0))
        return;
    bool changed = self->pinned && memcmp(self->server_key, self->handshake.remote_static,
                                          sizeof self->server_key) != 0;
    memcpy(self->server_key, self->handshake.remote_static, sizeof self->server_key);
    if (changed) {
        self->distrusts_owed = DISTRUST_REPEATS;
        fail(self, CHICANE__CLOSING__CLOSING_KEY_CHANGED);
        return;
    }
    self->proof.kind = DATAGRAM_PROOF;
    memcpy(self->proof.token, challenge->token, sizeof challenge->token);
    if (!noise_write_third(&self->handshake, &self->own, NULL, 0, self->proof.noise)) {
        fail(self, CHICANE__CLOSING__CLOSING_PROTOCOL);
        return;
    }
    seal_start(&self->handshake, true, &self->sender, &self->receiver);
    self->state = DIALER_PROVING;
    self->proving_ms = self->due_ms = now_ms;
}

static void read_while_greeting(dialer *self, const uint8_t *datagram, size_t bytes,
                                uint32_t now_ms)
{
    if (bytes <= DATAGRAM_TOKEN_BYTES ||
        memcmp(datagram + 1, self->hello.noise, DATAGRAM_TOKEN_BYTES) != 0)
        return;
    if (datagram[0] == DATAGRAM_COOKIE && bytes == sizeof(datagram_cookie)) {
        read_cookie(self, (const datagram_cookie *)datagram, now_ms);
    } else if (datagram[0] == DATAGRAM_CHALLENGE && bytes == sizeof(datagram_challenge)) {
        read_challenge(self, (const datagram_challenge *)datagram, now_ms);
    } else if (datagram[0] == DATAGRAM_VERSION && bytes == sizeof(datagram_version)) {
        self->server_version = ((const datagram_version *)datagram)->version;
        if (self->server_version != WIRE_VERSION)
            fail(self, CHICANE__CLOSING__CLOSING_VERSION);
    }
}

static void read_verdict(dialer *self, const uint8_t *datagram)
{
    uint8_t plain[1 + DATAGRAM_ID_BYTES];
    if (!noise_decrypt(self->receiver.key, 0, datagram, 1, datagram + 1, sizeof plain, plain))
        return;
    memcpy(self->id, plain + 1, sizeof self->id);
    self->state = DIALER_OPEN;
    self->moved_ms = self->started_ms - ANSWERED_RETRY_MS;
    if (plain[0] != CHICANE__CLOSING__CLOSING_NONE)
        fail(self, (Chicane__Closing)plain[0]);
}

size_t dialer_receive(dialer *self, const uint8_t *datagram, size_t datagram_bytes, uint32_t now_ms,
                      uint8_t message[WIRE_MESSAGE_BYTES])
{
    if (datagram_bytes == 0)
        return 0;
    if (self->state == DIALER_OPEN && datagram[0] & SEAL_BIT) {
        if (seal_open(&self->receiver, datagram, datagram_bytes, SEAL_SERVER_HEADER_BYTES, message))
            return datagram_bytes - SEAL_SERVER_HEADER_BYTES - NOISE_TAG_BYTES;
    } else if (self->state == DIALER_OPEN && datagram[0] == DATAGRAM_PROBE &&
               datagram_bytes == sizeof(datagram_probe)) {
        memcpy(self->move_cookie, ((const datagram_probe *)datagram)->cookie,
               sizeof self->move_cookie);
        self->move_owed = true;
    } else if (self->state == DIALER_PROVING && datagram[0] == DATAGRAM_VERDICT &&
               datagram_bytes == sizeof(datagram_verdict)) {
        read_verdict(self, datagram);
    } else if (self->state == DIALER_GREETING) {
        read_while_greeting(self, datagram, datagram_bytes, now_ms);
    }
    return 0;
}

size_t dialer_seal(dialer *self, const uint8_t *message, size_t message_bytes,
                   uint8_t datagram[WIRE_DATAGRAM_BYTES])
{
    if (self->state != DIALER_OPEN || message_bytes > WIRE_MESSAGE_BYTES)
        return 0;
    return seal_out(self, 0, message, message_bytes, datagram);
}
