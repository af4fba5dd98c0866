/* The layout of every datagram. Those of fixed size are structs of bytes, so they have no padding.
 */
#ifndef COMMON_SECURE_DATAGRAM_H
#define COMMON_SECURE_DATAGRAM_H

#include "common/secure/noise.h"

/* The first byte. One with its top bit set begins a sealed datagram instead: see seal.h. */
enum {
    DATAGRAM_HELLO = 1,
    DATAGRAM_COOKIE = 2,
    DATAGRAM_VERSION = 3,
    DATAGRAM_CHALLENGE = 4,
    DATAGRAM_PROOF = 5,
    DATAGRAM_VERDICT = 6,
    DATAGRAM_DISTRUST = 7,
    DATAGRAM_PROBE = 8,
    DATAGRAM_QUERY = 9,
    DATAGRAM_INFO = 10,
};

#define DATAGRAM_PROLOGUE "chicane 1"
#define DATAGRAM_COOKIE_BYTES 16
#define DATAGRAM_ID_BYTES 4
/* The start of the client's ephemeral key, repeated so that only those who saw it can answer. */
#define DATAGRAM_TOKEN_BYTES 8

typedef struct {
    uint8_t kind, version;
    uint8_t noise[NOISE_FIRST_BYTES];
    uint8_t cookie[DATAGRAM_COOKIE_BYTES];
} datagram_hello;

typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
    uint8_t cookie[DATAGRAM_COOKIE_BYTES];
} datagram_cookie;

typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
    uint8_t version;
} datagram_version;

typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
    uint8_t noise[NOISE_SECOND_BYTES];
} datagram_challenge;

typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
    uint8_t noise[NOISE_THIRD_BYTES];
} datagram_proof;

/* In place of a proof, from a client that expected another key. */
typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
} datagram_distrust;

/* All after `kind` is encrypted, with the server's counter 0. */
typedef struct {
    uint8_t kind;
    uint8_t closing, id[DATAGRAM_ID_BYTES];
    uint8_t tag[NOISE_TAG_BYTES];
} datagram_verdict;

typedef struct {
    uint8_t kind, cookie[DATAGRAM_COOKIE_BYTES];
} datagram_probe;

/* Begins a query, which is padded, and its answer, where a ServerInfo follows. */
typedef struct {
    uint8_t kind, token[DATAGRAM_TOKEN_BYTES];
} datagram_query;

/* What comes next in a query. Release 1.0 sends zeros, and ignores it. */
typedef struct {
    uint8_t wants_servers; /* 1 for the fleet's servers in place of the rooms. */
    uint8_t first_server;
} datagram_question;

#endif
