#include "server/gateway/dtls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The suite that RFC 8827 requires of every browser. */
#define CIPHERS "ECDHE-ECDSA-AES128-GCM-SHA256"

enum {
    COOKIE_BYTES = 16,
    DAY_S = 86400,
    CERTIFICATE_DAYS = 3650,
    HANDSHAKE_PACKET_BYTES = 1200,
    MOST_HANDSHAKE_MESSAGE_BYTES = 16384
};

struct dtls_identity {
    SSL_CTX *context;
    BIO_METHOD *packets;
    char fingerprint[2 * SHA256_DIGEST_LENGTH + 1];
};

struct dtls {
    layer_hooks hooks;
    SSL *session;
    uint8_t cookie[COOKIE_BYTES];
    bool has_cookie_returned;
    const uint8_t *packet; /* What the library has yet to read. */
    size_t packet_bytes;
};

static int write_packet(BIO *packets, const char *packet, int bytes)
{
    dtls *self = BIO_get_data(packets);
    self->hooks.transmit(self->hooks.context, (const uint8_t *)packet, (size_t)bytes);
    return bytes;
}

static int read_packet(BIO *packets, char *packet, int room)
{
    dtls *self = BIO_get_data(packets);
    size_t bytes = MIN((size_t)room, self->packet_bytes);
    BIO_clear_retry_flags(packets);
    if (bytes == 0) {
        BIO_set_retry_read(packets);
        return -1;
    }
    memcpy(packet, self->packet, bytes);
    self->packet_bytes = 0;
    return (int)bytes;
}

static long control_packets(BIO *packets, int command, long number, void *pointer)
{
    (void)packets, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static int give_cookie(SSL *session, unsigned char *cookie, unsigned *bytes)
{
    memcpy(cookie, ((dtls *)SSL_get_app_data(session))->cookie, COOKIE_BYTES);
    *bytes = COOKIE_BYTES;
    return 1;
}

static int check_cookie(SSL *session, const unsigned char *cookie, unsigned bytes)
{
    const dtls *self = SSL_get_app_data(session);
    return bytes == COOKIE_BYTES && sodium_memcmp(cookie, self->cookie, bytes) == 0;
}

static bool certify(dtls_identity *identity)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    uint8_t digest[SHA256_DIGEST_LENGTH] = {0};
    bool made = key && certificate && ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
                X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                           (const uint8_t *)"chicane", -1, -1, 0) &&
                X509_set_issuer_name(certificate, X509_get_subject_name(certificate)) &&
                X509_gmtime_adj(X509_getm_notBefore(certificate), -DAY_S) &&
                X509_gmtime_adj(X509_getm_notAfter(certificate), CERTIFICATE_DAYS * DAY_S) &&
                X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()) &&
                X509_digest(certificate, EVP_sha256(), digest, NULL) &&
                SSL_CTX_use_certificate(identity->context, certificate) &&
                SSL_CTX_use_PrivateKey(identity->context, key);
    X509_free(certificate);
    EVP_PKEY_free(key);
    sodium_bin2hex(identity->fingerprint, sizeof identity->fingerprint, digest, sizeof digest);
    return made;
}

static bool set_rules(SSL_CTX *context)
{
    SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_max_cert_list(context, MOST_HANDSHAKE_MESSAGE_BYTES);
    SSL_CTX_set_cookie_generate_cb(context, give_cookie);
    SSL_CTX_set_cookie_verify_cb(context, check_cookie);
    return SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) &&
           SSL_CTX_set_cipher_list(context, CIPHERS);
}

dtls_identity *dtls_identity_create(void)
{
    dtls_identity *identity = calloc(1, sizeof *identity);
    if (!identity)
        return NULL;
    identity->context = SSL_CTX_new(DTLS_server_method());
    identity->packets = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "packets");
    if (identity->context && identity->packets && set_rules(identity->context) &&
        certify(identity) && BIO_meth_set_write(identity->packets, write_packet) &&
        BIO_meth_set_read(identity->packets, read_packet) &&
        BIO_meth_set_ctrl(identity->packets, control_packets))
        return identity;
    dtls_identity_destroy(identity);
    return NULL;
}

void dtls_identity_destroy(dtls_identity *identity)
{
    if (!identity)
        return;
    SSL_CTX_free(identity->context);
    BIO_meth_free(identity->packets);
    free(identity);
}

const char *dtls_fingerprint(const dtls_identity *identity)
{
    return identity->fingerprint;
}

dtls *dtls_create(const dtls_identity *identity, layer_hooks hooks)
{
    dtls *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (dtls){.hooks = hooks, .session = SSL_new(identity->context)};
    BIO *packets = self->session ? BIO_new(identity->packets) : NULL;
    if (!packets) {
        dtls_destroy(self);
        return NULL;
    }
    randombytes_buf(self->cookie, sizeof self->cookie);
    BIO_set_data(packets, self);
    BIO_set_init(packets, 1);
    SSL_set_bio(self->session, packets, packets);
    SSL_set_app_data(self->session, self);
    SSL_set_mtu(self->session, HANDSHAKE_PACKET_BYTES);
    return self;
}

void dtls_destroy(dtls *self)
{
    if (self)
        SSL_free(self->session);
    free(self);
}

/* The library keeps nothing from a hello that lacks the cookie, so a lost answer does no harm. */
static bool await_cookie(dtls *self)
{
    BIO_ADDR *unused = BIO_ADDR_new();
    int result = unused ? DTLSv1_listen(self->session, unused) : -1;
    BIO_ADDR_free(unused);
    self->has_cookie_returned = result > 0;
    return result >= 0;
}

/* Reading also moves the handshake along. */
static bool read_records(dtls *self)
{
    uint8_t plain[LAYER_PACKET_BYTES];
    int bytes;
    while ((bytes = SSL_read(self->session, plain, sizeof plain)) > 0)
        self->hooks.deliver(self->hooks.context, plain, (size_t)bytes);
    return SSL_get_error(self->session, bytes) == SSL_ERROR_WANT_READ;
}

bool dtls_receive(dtls *self, const uint8_t *packet, size_t bytes)
{
    self->packet = packet;
    self->packet_bytes = bytes;
    ERR_clear_error(); /* The thread's sessions share one list of errors. */
    bool lives = (self->has_cookie_returned || await_cookie(self)) &&
                 (!self->has_cookie_returned || read_records(self));
    self->packet_bytes = 0;
    return lives;
}

bool dtls_tend(dtls *self)
{
    return DTLSv1_handle_timeout(self->session) >= 0;
}

bool dtls_is_open(const dtls *self)
{
    return SSL_is_init_finished(self->session);
}

void dtls_send(dtls *self, const uint8_t *data, size_t bytes)
{
    SSL_write(self->session, data, (int)bytes);
}
