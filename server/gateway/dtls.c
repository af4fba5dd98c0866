#include "server/gateway/dtls.h"

#include <errno.h>
#include <gnutls/dtls.h>
#include <gnutls/x509.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

/* The suite that RFC 8827 requires of every browser. */
#define PRIORITIES                                                                                 \
    "NONE:+VERS-DTLS1.2:+ECDHE-ECDSA:+AES-128-GCM:+AEAD:+GROUP-X25519:+GROUP-SECP256R1:"           \
    "+SIGN-ECDSA-SHA256:+COMP-NULL:+CTYPE-X509:%NO_TICKETS"

enum {
    DIGEST_BYTES = 32,
    DAY_S = 86400,
    CERTIFICATE_DAYS = 3650,
    REPEAT_MS = 400,
    HANDSHAKE_MS = 15000,
    MOST_HANDSHAKE_BYTES = 16384,
    /* In a packet that begins with a handshake message. */
    CONTENT_HANDSHAKE = 22,
    FRAGMENT_OFFSET_AT = 19,
    FRAGMENT_OFFSET_BYTES = 3,
    LEAST_HELLO_BYTES = 64 /* Longer than the request for a cookie that answers it. */
};

struct dtls_identity {
    gnutls_certificate_credentials_t credentials;
    gnutls_priority_t priorities;
    char fingerprint[2 * DIGEST_BYTES + 1];
};

struct dtls {
    const dtls_identity *identity;
    layer_hooks hooks;
    uint8_t cookie_key[GNUTLS_COOKIE_KEY_SIZE];
    gnutls_session_t session; /* NULL until the cookie has come back. */
    bool is_open;
    const uint8_t *packet; /* What the library has yet to read. */
    size_t packet_bytes;
};

static bool certify(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key)
{
    unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
    time_t now_s = time(NULL);
    return gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, curve, 0) == 0 &&
           gnutls_x509_crt_set_key(certificate, key) == 0 &&
           gnutls_x509_crt_set_version(certificate, 3) == 0 &&
           gnutls_x509_crt_set_serial(certificate, "\1", 1) == 0 &&
           gnutls_x509_crt_set_dn(certificate, "CN=chicane", NULL) == 0 &&
           gnutls_x509_crt_set_activation_time(certificate, now_s - DAY_S) == 0 &&
           gnutls_x509_crt_set_expiration_time(certificate, now_s + CERTIFICATE_DAYS * DAY_S) ==
               0 &&
           gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0) == 0;
}

dtls_identity *dtls_identity_create(void)
{
    dtls_identity *identity = calloc(1, sizeof *identity);
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t certificate = NULL;
    uint8_t digest[DIGEST_BYTES];
    bool made = identity && gnutls_x509_privkey_init(&key) == 0 &&
                gnutls_x509_crt_init(&certificate) == 0 && certify(certificate, key) &&
                gnutls_x509_crt_get_fingerprint(certificate, GNUTLS_DIG_SHA256, digest,
                                                &(size_t){sizeof digest}) == 0 &&
                gnutls_certificate_allocate_credentials(&identity->credentials) == 0 &&
                gnutls_certificate_set_x509_key(identity->credentials, &certificate, 1, key) >= 0 &&
                gnutls_priority_init(&identity->priorities, PRIORITIES, NULL) == 0;
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
    if (!made) {
        dtls_identity_destroy(identity);
        return NULL;
    }
    sodium_bin2hex(identity->fingerprint, sizeof identity->fingerprint, digest, sizeof digest);
    return identity;
}

void dtls_identity_destroy(dtls_identity *identity)
{
    if (identity && identity->credentials)
        gnutls_certificate_free_credentials(identity->credentials);
    if (identity && identity->priorities)
        gnutls_priority_deinit(identity->priorities);
    free(identity);
}

const char *dtls_fingerprint(const dtls_identity *identity)
{
    return identity->fingerprint;
}

static ssize_t push(gnutls_transport_ptr_t context, const void *packet, size_t bytes)
{
    dtls *self = context;
    self->hooks.transmit(self->hooks.context, packet, bytes);
    return (ssize_t)bytes;
}

static ssize_t pull(gnutls_transport_ptr_t context, void *packet, size_t room)
{
    dtls *self = context;
    size_t bytes = MIN(room, self->packet_bytes);
    if (bytes == 0) {
        gnutls_transport_set_errno(self->session, EAGAIN);
        return -1;
    }
    memcpy(packet, self->packet, bytes);
    self->packet_bytes = 0;
    return (ssize_t)bytes;
}

static int can_pull(gnutls_transport_ptr_t context, unsigned wait_ms)
{
    (void)wait_ms;
    return ((dtls *)context)->packet_bytes > 0;
}

dtls *dtls_create(const dtls_identity *identity, layer_hooks hooks)
{
    dtls *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (dtls){.identity = identity, .hooks = hooks};
    randombytes_buf(self->cookie_key, sizeof self->cookie_key);
    return self;
}

void dtls_destroy(dtls *self)
{
    if (self && self->session)
        gnutls_deinit(self->session);
    free(self);
}

static bool start_session(dtls *self, gnutls_dtls_prestate_st *counters)
{
    gnutls_session_t session;
    if (gnutls_init(&session, GNUTLS_SERVER | GNUTLS_DATAGRAM | GNUTLS_NONBLOCK) != 0)
        return false;
    self->session = session;
    gnutls_dtls_prestate_set(session, counters);
    gnutls_dtls_set_mtu(session, LAYER_PACKET_BYTES);
    gnutls_dtls_set_timeouts(session, REPEAT_MS, HANDSHAKE_MS);
    gnutls_handshake_set_max_packet_length(session, MOST_HANDSHAKE_BYTES);
    gnutls_transport_set_ptr(session, self);
    gnutls_transport_set_push_function(session, push);
    gnutls_transport_set_pull_function(session, pull);
    gnutls_transport_set_pull_timeout_function(session, can_pull);
    return gnutls_priority_set(session, self->identity->priorities) == 0 &&
           gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, self->identity->credentials) ==
               0;
}

/* A hello may come in several packets, and only the first has a place for the cookie. */
static bool check_cookie(dtls *self, const uint8_t *packet, size_t bytes)
{
    if (bytes < LEAST_HELLO_BYTES || packet[0] != CONTENT_HANDSHAKE ||
        !sodium_is_zero(packet + FRAGMENT_OFFSET_AT, FRAGMENT_OFFSET_BYTES))
        return true;
    gnutls_datum_t key = {self->cookie_key, sizeof self->cookie_key};
    gnutls_dtls_prestate_st counters = {0};
    if (gnutls_dtls_cookie_verify(&key, "", 1, (void *)packet, bytes, &counters) == 0)
        return start_session(self, &counters);
    gnutls_dtls_cookie_send(&key, "", 1, &counters, self, push);
    return true;
}

bool dtls_tend(dtls *self)
{
    if (!self->session || self->is_open)
        return true;
    int result = gnutls_handshake(self->session);
    self->is_open = result == 0;
    return !gnutls_error_is_fatal(result);
}

static bool read_records(dtls *self)
{
    uint8_t plain[LAYER_PACKET_BYTES];
    ssize_t bytes;
    while ((bytes = gnutls_record_recv(self->session, plain, sizeof plain)) > 0)
        self->hooks.deliver(self->hooks.context, plain, (size_t)bytes);
    return bytes != 0 && bytes != GNUTLS_E_REHANDSHAKE && !gnutls_error_is_fatal((int)bytes);
}

bool dtls_receive(dtls *self, const uint8_t *packet, size_t bytes)
{
    if (!self->session && !check_cookie(self, packet, bytes))
        return false;
    self->packet = packet;
    self->packet_bytes = bytes;
    bool lives = self->is_open ? read_records(self) : dtls_tend(self);
    self->packet_bytes = 0;
    return lives;
}

bool dtls_is_open(const dtls *self)
{
    return self->is_open;
}

void dtls_send(dtls *self, const uint8_t *data, size_t bytes)
{
    gnutls_record_send(self->session, data, bytes);
}
