#include "server/core/link/link.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* A cookie is good for one or two of these. */
#define COOKIE_PERIOD_MS 16384

bool peer_is_local(const server_peer *peer)
{
    return address_is_loopback(&peer->address) && !peer->is_browser;
}

uint32_t peer_source(const server *self, const server_peer *peer)
{
    const league_address *address = &peer->address;
    uint8_t source[sizeof *address + sizeof peer->port];
    memcpy(source, address, sizeof *address);
    memcpy(source + sizeof *address, &peer->port, sizeof peer->port);
    size_t source_bytes = peer_is_local(peer) ? sizeof source : address_shared_bytes(address);

    uint32_t hash[crypto_shorthash_BYTES / sizeof(uint32_t)];
    crypto_shorthash((uint8_t *)hash, source, source_bytes, self->source_key);
    return hash[0];
}

static void cookie_of_period(const server *self, uint64_t period, const server_peer *peer,
                             const uint8_t *subject, size_t subject_bytes, uint8_t *cookie)
{
    uint8_t text[sizeof period + sizeof *peer + NOISE_KEY_BYTES];
    memcpy(text, &period, sizeof period);
    memcpy(text + sizeof period, peer, sizeof *peer);
    memcpy(text + sizeof period + sizeof *peer, subject, subject_bytes);
    crypto_shorthash_siphashx24(cookie, text, sizeof period + sizeof *peer + subject_bytes,
                                self->cookie_key);
}

void peer_cookie(const server *self, const server_peer *peer, const uint8_t *subject,
                 size_t subject_bytes, uint8_t cookie[DATAGRAM_COOKIE_BYTES])
{
    cookie_of_period(self, self->now.monotonic_ms / COOKIE_PERIOD_MS, peer, subject, subject_bytes,
                     cookie);
}

bool peer_has_cookie(const server *self, const server_peer *peer, const uint8_t *subject,
                     size_t subject_bytes, const uint8_t cookie[DATAGRAM_COOKIE_BYTES])
{
    for (uint64_t age = 0; age < 2; age++) {
        uint8_t right[DATAGRAM_COOKIE_BYTES];
        cookie_of_period(self, self->now.monotonic_ms / COOKIE_PERIOD_MS - age, peer, subject,
                         subject_bytes, right);
        if (crypto_verify_16(right, cookie) == 0)
            return true;
    }
    return false;
}

void peer_log(server *self, const server_peer *peer, const char *what, Chicane__Closing closing)
{
    /* Only the wrong version comes from an unproven address, and it must not crowd out the rest. */
    bool allowed =
        closing == CHICANE__CLOSING__CLOSING_VERSION
            ? rate_take(&self->stranger_log_debt, (rate_rule){10000, 5}, link_now_ms(self))
            : rate_take(&self->log_debt, (rate_rule){1000, 100}, link_now_ms(self));
    if (!allowed || !self->hooks.log)
        return;
    char host[ADDRESS_TEXT_SIZE], line[160];
    address_text(&peer->address, host);
    snprintf(line, sizeof line, address_is_ipv4(&peer->address) ? "%s:%u %s: %s" : "[%s]:%u %s: %s",
             host, peer->port, what, wire_closing_text(closing));
    self->hooks.log(self->hooks.context, line);
}
