#include "common/secure/seal.h"
#include "common/wire/wire.h"
#include "tests/support/suite.h"

#include <jansson.h>
#include <sodium.h>
#include <string.h>

typedef struct {
    uint8_t data[256];
    size_t bytes;
} blob;

static blob hex_at(const json_t *object, const char *key)
{
    blob read;
    const char *hex = json_string_value(json_object_get(object, key));
    ck_assert_ptr_nonnull(hex);
    ck_assert_int_eq(
        sodium_hex2bin(read.data, sizeof read.data, hex, strlen(hex), NULL, &read.bytes, NULL), 0);
    return read;
}

static identity_pair pair_at(const json_t *vector, const char *key)
{
    identity_pair pair;
    memcpy(pair.secret_key, hex_at(vector, key).data, sizeof pair.secret_key);
    crypto_scalarmult_base(pair.public_key, pair.secret_key);
    return pair;
}

static void follow_vector(const json_t *vector)
{
    identity_pair client = pair_at(vector, "init_static"), server = pair_at(vector, "resp_static");
    noise sides[2];
    blob prologue = hex_at(vector, "init_prologue");
    noise_start(&sides[0], prologue.data, prologue.bytes, hex_at(vector, "init_ephemeral").data);
    noise_start(&sides[1], prologue.data, prologue.bytes, hex_at(vector, "resp_ephemeral").data);
    uint8_t keys[2][2][NOISE_KEY_BYTES];
    uint64_t nonces[2] = {0, 0};

    const json_t *messages = json_object_get(vector, "messages");
    ck_assert_uint_eq(json_array_size(messages), 6);
    for (size_t i = 0; i < 6; i++) {
        blob plain = hex_at(json_array_get(messages, i), "payload");
        blob expected = hex_at(json_array_get(messages, i), "ciphertext");
        uint8_t sent[256], read[256];
        size_t writer = i % 2, reader = 1 - writer;
        if (i == 0) {
            noise_write_first(&sides[0], plain.data, plain.bytes, sent);
            noise_read_first(&sides[1], sent, plain.bytes);
            memcpy(read, sent + NOISE_FIRST_BYTES, plain.bytes);
        } else if (i == 1) {
            ck_assert(noise_write_second(&sides[1], &server, plain.data, plain.bytes, sent));
            ck_assert(noise_read_second(&sides[0], sent, read, plain.bytes));
        } else if (i == 2) {
            ck_assert(noise_write_third(&sides[0], &client, plain.data, plain.bytes, sent));
            ck_assert(noise_read_third(&sides[1], sent, read, plain.bytes));
            noise_split(&sides[0], keys[0][0], keys[0][1]);
            noise_split(&sides[1], keys[1][0], keys[1][1]);
        } else {
            uint64_t nonce = nonces[writer]++;
            noise_encrypt(keys[writer][writer], nonce, NULL, 0, plain.data, plain.bytes, sent);
            ck_assert(noise_decrypt(keys[reader][writer], nonce, NULL, 0, sent, plain.bytes, read));
        }
        ck_assert_mem_eq(sent, expected.data, expected.bytes);
        ck_assert_mem_eq(read, plain.data, plain.bytes);
    }
    ck_assert_mem_eq(sides[0].hash, hex_at(vector, "handshake_hash").data, NOISE_KEY_BYTES);
    ck_assert_mem_eq(sides[1].hash, sides[0].hash, NOISE_KEY_BYTES);
    ck_assert_mem_eq(sides[0].remote_static, server.public_key, NOISE_KEY_BYTES);
    ck_assert_mem_eq(sides[1].remote_static, client.public_key, NOISE_KEY_BYTES);
}

START_TEST(both_sides_reproduce_the_published_vectors)
{
    ck_assert_int_ge(sodium_init(), 0);
    json_t *file = json_load_file(test_data_path("noise/xx-vectors.json"), 0, NULL);
    const json_t *vectors = json_object_get(file, "vectors");
    int followed = 0;
    for (size_t i = 0; i < json_array_size(vectors); i++) {
        const json_t *vector = json_array_get(vectors, i);
        if (strcmp(json_string_value(json_object_get(vector, "protocol_name")),
                   "Noise_XX_25519_ChaChaPoly_SHA256") == 0) {
            follow_vector(vector);
            followed++;
        }
    }
    ck_assert_int_gt(followed, 0);
    json_decref(file);
}
END_TEST

DATA_SUITE(noise_vectors, both_sides_reproduce_the_published_vectors)

typedef struct {
    uint8_t data[SEAL_SERVER_HEADER_BYTES + 4 + NOISE_TAG_BYTES];
} sealed;

static sealed seal_next(seal_sender *sender)
{
    sealed made = {{0, 0, 'l', 'a', 'p', 's'}};
    seal_close(sender, 0, made.data, SEAL_SERVER_HEADER_BYTES, 4);
    return made;
}

static seal_opening open_cut(seal_receiver *receiver, sealed datagram, size_t bytes)
{
    uint8_t message[WIRE_MESSAGE_BYTES];
    seal_opening opening =
        seal_open(receiver, datagram.data, bytes, SEAL_SERVER_HEADER_BYTES, message);
    if (opening != SEAL_REJECTED)
        ck_assert_mem_eq(message, "laps", 4);
    return opening;
}

static seal_opening open_whole(seal_receiver *receiver, sealed datagram)
{
    return open_cut(receiver, datagram, sizeof datagram);
}

START_TEST(a_datagram_opens_once_in_any_order_across_the_counters_wraps)
{
    const uint64_t starts[] = {0, WIRE_SHORT_MASK - 30, UINT32_MAX - 30};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        seal_sender sender = {.key = {7}, .counter = starts[i]};
        seal_receiver receiver = {.key = {7}, .counter = starts[i], .seen = 1};
        sealed sent[65];
        for (size_t n = 0; n < 65; n++)
            sent[n] = seal_next(&sender);
        ck_assert_int_eq(open_whole(&receiver, sent[64]), SEAL_NEWEST);
        ck_assert_int_eq(open_whole(&receiver, sent[0]), SEAL_REJECTED); /* 64 behind. */
        for (size_t n = 1; n < 64; n++)
            ck_assert_int_eq(open_whole(&receiver, sent[n]), SEAL_LATE);
        for (size_t n = 0; n < 65; n++)
            ck_assert_int_eq(open_whole(&receiver, sent[n]), SEAL_REJECTED);
        sender.counter += 16000;
        ck_assert_int_eq(open_whole(&receiver, seal_next(&sender)), SEAL_NEWEST);
        sender.counter += 300; /* The first datagrams' low bits are now ahead again. */
        ck_assert_int_eq(open_whole(&receiver, seal_next(&sender)), SEAL_NEWEST);
        ck_assert_int_eq(open_whole(&receiver, sent[64]), SEAL_REJECTED);
    }
}
END_TEST

START_TEST(a_changed_or_cut_datagram_is_rejected_and_changes_nothing)
{
    seal_sender sender = {.key = {7}};
    seal_receiver receiver = {.key = {7}, .seen = 1}, before = receiver;
    sealed real = seal_next(&sender);
    for (size_t bit = 0; bit < 8 * sizeof real; bit++) {
        sealed forged = real;
        forged.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        ck_assert_int_eq(open_whole(&receiver, forged), SEAL_REJECTED);
        ck_assert_int_eq(open_cut(&receiver, real, bit / 8), SEAL_REJECTED);
    }
    ck_assert_mem_eq(&receiver, &before, sizeof before);
    ck_assert_int_eq(open_whole(&receiver, real), SEAL_NEWEST);
}
END_TEST

START_TEST(a_key_of_small_order_gets_no_handshake)
{
    identity_pair own;
    identity_noise_pair((uint8_t[IDENTITY_SEED_BYTES]){1}, &own);
    noise state;
    noise_start(&state, (const uint8_t *)"", 0, own.secret_key);
    uint8_t message[NOISE_SECOND_BYTES] = {1};
    noise_read_first(&state, message, 0);
    ck_assert(!noise_write_second(&state, &own, NULL, 0, message));
}
END_TEST

SUITE(sealing, a_datagram_opens_once_in_any_order_across_the_counters_wraps,
      a_changed_or_cut_datagram_is_rejected_and_changes_nothing,
      a_key_of_small_order_gets_no_handshake)
