/* Handshakes. Receiving only checks a cookie and queues: the costly X25519 work is done at the end
 * of a tick, and only so much of it. */
#include "server/core/link/link.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

/* The oldest is forgotten when another comes. Under a flood each still lasts about two seconds. */
#define HANDSHAKES 2048
#define QUEUE_LENGTH 512
/* The rest of the queue is kept for sources that have not asked lately. */
#define QUEUE_LENGTH_FOR_REGULARS 128
#define MULTIPLICATIONS_A_TICK 48
#define MULTIPLICATIONS_WHEN_BUSY 8
#define CHALLENGE_MULTIPLICATIONS 3
#define PROOF_TRIES 4
#define HANDSHAKE_LIFE_MS 40000 /* Longer than a cookie's, so that a replay finds it. */

typedef enum { DEAD, GREETED, CHALLENGED, PROVED, DECIDED } handshake_stage;

typedef struct {
    handshake_stage stage;
    uint32_t proof_tries;
    uint64_t greeted_ms;
    server_peer peer;
    uint8_t token[DATAGRAM_TOKEN_BYTES];
    noise noise;
    uint8_t proof[NOISE_THIRD_BYTES];
    union {
        uint8_t first[NOISE_FIRST_BYTES];
        datagram_challenge challenge;
        datagram_verdict verdict;
    };
} handshake;

struct door {
    uint32_t greeted_count, challenged_count;
    uint32_t proved_count, decided_count;
    uint16_t proved[QUEUE_LENGTH];
    uint32_t hashes[HANDSHAKES]; /* Apart from the rest, for a quick search. */
    rate_debt debts[LINK_SOURCES];
    handshake handshakes[HANDSHAKES];
};

door *door_create(void)
{
    return calloc(1, sizeof(door));
}

void door_destroy(door *self)
{
    free(self);
}

bool door_is_idle(const door *self)
{
    return self->greeted_count == self->challenged_count &&
           self->proved_count == self->decided_count;
}

static rate_rule source_rate(const server *self)
{
    int32_t most_clients = (int32_t)self->settings->max_per_address;
    return (rate_rule){.interval_ms = 1000, .burst = 2 * (int64_t)fixed_max(most_clients, 32)};
}

bool door_allows_move(server *self, uint32_t source)
{
    return rate_take(&self->door->debts[source % LINK_SOURCES], source_rate(self),
                     link_now_ms(self));
}

static uint32_t hash_of(const server *self, const server_peer *peer, const uint8_t *token)
{
    uint8_t text[sizeof *peer + DATAGRAM_TOKEN_BYTES];
    memcpy(text, peer, sizeof *peer);
    memcpy(text + sizeof *peer, token, DATAGRAM_TOKEN_BYTES);
    uint32_t hash[crypto_shorthash_BYTES / sizeof(uint32_t)];
    crypto_shorthash((uint8_t *)hash, text, sizeof text, self->source_key);
    return hash[0];
}

static handshake *find(server *self, const server_peer *peer, const uint8_t *token)
{
    uint32_t hash = hash_of(self, peer, token);
    for (uint32_t i = 0; i < HANDSHAKES; i++) {
        if (self->door->hashes[i] != hash)
            continue;
        handshake *found = &self->door->handshakes[i];
        if (memcmp(&found->peer, peer, sizeof *peer) == 0 &&
            memcmp(found->token, token, sizeof found->token) == 0 &&
            self->now.monotonic_ms - found->greeted_ms < HANDSHAKE_LIFE_MS)
            return found;
    }
    return NULL;
}

static bool has_place_for(server *self, const server_peer *from)
{
    rate_debt *debt = &self->door->debts[peer_source(self, from) % LINK_SOURCES];
    bool is_regular = *debt > link_now_ms(self);
    uint32_t queued = self->door->greeted_count - self->door->challenged_count;
    return queued < (is_regular ? QUEUE_LENGTH_FOR_REGULARS : QUEUE_LENGTH) &&
           rate_take(debt, source_rate(self), link_now_ms(self));
}

static void refuse_version(server *self, const datagram_hello *hello, const server_peer *from)
{
    datagram_version refusal = {.kind = DATAGRAM_VERSION, .version = WIRE_VERSION};
    memcpy(refusal.token, hello->noise, sizeof refusal.token);
    send_plain(self, from, &refusal, sizeof refusal);
    self->counted.refusals++;
    peer_log(self, from, "refused", CHICANE__CLOSING__CLOSING_VERSION);
}

static void receive_hello(server *self, const datagram_hello *hello, const server_peer *from)
{
    if (!peer_has_cookie(self, from, hello->noise, sizeof hello->noise, hello->cookie)) {
        datagram_cookie answer = {.kind = DATAGRAM_COOKIE};
        memcpy(answer.token, hello->noise, sizeof answer.token);
        peer_cookie(self, from, hello->noise, sizeof hello->noise, answer.cookie);
        send_plain(self, from, &answer, sizeof answer);
        return;
    }
    const handshake *known = find(self, from, hello->noise);
    if (known) {
        if (known->stage == CHALLENGED)
            send_plain(self, from, &known->challenge, sizeof known->challenge);
        return;
    }
    if (!has_place_for(self, from)) {
        self->counted.rate_limited++;
        return;
    }
    uint32_t index = self->door->greeted_count++ % HANDSHAKES;
    handshake *fresh = &self->door->handshakes[index];
    *fresh = (handshake){.stage = GREETED, .greeted_ms = self->now.monotonic_ms, .peer = *from};
    memcpy(fresh->token, hello->noise, sizeof fresh->token);
    memcpy(fresh->first, hello->noise, sizeof fresh->first);
    self->door->hashes[index] = hash_of(self, from, hello->noise);
}

static bool receive_proof(server *self, const datagram_proof *proof, const server_peer *from)
{
    door *entry = self->door;
    handshake *known = find(self, from, proof->token);
    if (!known)
        return false;
    bool is_repeat = memcmp(known->proof, proof->noise, sizeof known->proof) == 0;
    if (known->stage == DECIDED && is_repeat)
        send_plain(self, from, &known->verdict, sizeof known->verdict);
    if (known->stage != CHALLENGED || is_repeat)
        return is_repeat;
    if (entry->proved_count - entry->decided_count == QUEUE_LENGTH) {
        self->counted.rate_limited++;
        return true;
    }
    memcpy(known->proof, proof->noise, sizeof known->proof);
    known->stage = PROVED;
    entry->proved[entry->proved_count++ % QUEUE_LENGTH] = (uint16_t)(known - entry->handshakes);
    return true;
}

static void give_up(handshake *failed)
{
    failed->stage = DEAD;
    sodium_memzero(&failed->noise, sizeof failed->noise);
}

static bool receive_distrust(server *self, const datagram_distrust *distrust,
                             const server_peer *from)
{
    handshake *known = find(self, from, distrust->token);
    if (!known || known->stage != CHALLENGED)
        return false;
    give_up(known);
    peer_log(self, from, "would not connect", CHICANE__CLOSING__CLOSING_KEY_CHANGED);
    return true;
}

bool door_receive(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from)
{
    if (datagram[0] == DATAGRAM_PROOF && bytes == sizeof(datagram_proof))
        return receive_proof(self, (const datagram_proof *)datagram, from);
    if (datagram[0] == DATAGRAM_DISTRUST && bytes == sizeof(datagram_distrust))
        return receive_distrust(self, (const datagram_distrust *)datagram, from);
    if (datagram[0] != DATAGRAM_HELLO || bytes < sizeof(datagram_hello))
        return false;
    const datagram_hello *hello = (const datagram_hello *)datagram;
    if (hello->version != WIRE_VERSION) /* Another version's may be longer. */
        refuse_version(self, hello, from);
    else if (bytes == sizeof *hello)
        receive_hello(self, hello, from);
    else
        return false;
    return true;
}

static void challenge(server *self, handshake *greeted)
{
    uint8_t ephemeral[NOISE_KEY_BYTES];
    noise_draw_secret(self->seed, ephemeral);
    noise_start(&greeted->noise, (const uint8_t *)DATAGRAM_PROLOGUE, strlen(DATAGRAM_PROLOGUE),
                ephemeral);
    sodium_memzero(ephemeral, sizeof ephemeral);
    noise_read_first(&greeted->noise, greeted->first, 0);

    greeted->challenge.kind = DATAGRAM_CHALLENGE;
    memcpy(greeted->challenge.token, greeted->token, sizeof greeted->token);
    if (!noise_write_second(&greeted->noise, &self->identity, NULL, 0, greeted->challenge.noise)) {
        give_up(greeted);
        return;
    }
    greeted->stage = CHALLENGED;
    send_plain(self, &greeted->peer, &greeted->challenge, sizeof greeted->challenge);
}

static void decide(server *self, handshake *proved)
{
    if (!noise_read_third(&proved->noise, proved->proof, NULL, 0)) {
        self->counted.rejected++;
        proved->stage = CHALLENGED; /* It may have been a forgery, with the real one to come. */
        if (++proved->proof_tries == PROOF_TRIES)
            give_up(proved);
        return;
    }
    seal_sender sealer;
    seal_receiver opener;
    seal_start(&proved->noise, false, &sealer, &opener);
    uint32_t id = 0;
    Chicane__Closing closing =
        connection_open(self, &proved->peer, proved->noise.remote_static, &sealer, &opener, &id);
    self->counted.handshakes++;
    if (closing != CHICANE__CLOSING__CLOSING_NONE) {
        self->counted.refusals++;
        peer_log(self, &proved->peer, "refused", closing);
    }

    proved->stage = DECIDED;
    proved->verdict = (datagram_verdict){.kind = DATAGRAM_VERDICT, .closing = (uint8_t)closing};
    memcpy(proved->verdict.id, &id, sizeof id);
    uint8_t *verdict = (uint8_t *)&proved->verdict;
    noise_encrypt(sealer.key, 0, verdict, 1, verdict + 1, 1 + sizeof id, verdict + 1);
    send_plain(self, &proved->peer, verdict, sizeof proved->verdict);
    sodium_memzero(&sealer, sizeof sealer);
    sodium_memzero(&opener, sizeof opener);
}

void door_work(server *self)
{
    door *entry = self->door;
    int32_t left = self->busy ? MULTIPLICATIONS_WHEN_BUSY : MULTIPLICATIONS_A_TICK;
    for (; left > 0 && entry->decided_count != entry->proved_count; left--) {
        handshake *next = &entry->handshakes[entry->proved[entry->decided_count++ % QUEUE_LENGTH]];
        if (next->stage == PROVED)
            decide(self, next);
    }
    for (; left > 0 && entry->challenged_count != entry->greeted_count;
         left -= CHALLENGE_MULTIPLICATIONS)
        challenge(self, &entry->handshakes[entry->challenged_count++ % HANDSHAKES]);
}
