#include "client-sdk/udp/pipe.h"

#include "client-sdk/core/reasons.h"
#include "client-sdk/udp/address.h"
#include "client-sdk/udp/key_files.h"
#include "common/wire/wire.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIMEOUT_MS 5000
#define DATAGRAMS_PER_CALL 256 /* However much junk arrives. */

struct chicane_pipe {
    host_socket sock;
    chicane_link_state state;
    bool chosen; /* An address has answered. Until one has, all are greeted. */
    int send_error;
    uint32_t heard_us, timeout_ms;
    host_address to; /* The chosen one, kept with what else every datagram needs. */
    chicane_secure *secure;
    address_list server;
    chicane_key driver_key, server_key;
    bool knows_server_key, pins_on_disk, pin_owed;
    chicane_reason reason;
    char reason_text[2 * ADDRESS_LABEL_BYTES];
    uint64_t secure_memory[];
};

uint32_t chicane_now_us(void)
{
    return host_now_us();
}

static void close_with(chicane_pipe *pipe, chicane_reason reason)
{
    pipe->state = CHICANE_LINK_CLOSED;
    pipe->reason = reason;
    char *text = pipe->reason_text;
    const size_t text_bytes = sizeof pipe->reason_text;
    if (reason != CHICANE_REASON_NO_ANSWER)
        snprintf(text, text_bytes, "%s: %s", pipe->server.label, chicane_reason_text(reason));
    else if (pipe->send_error)
        snprintf(text, text_bytes, "cannot reach %s: %s", pipe->server.label,
                 host_error_text(pipe->send_error));
    else
        snprintf(text, text_bytes, "no answer from %s", pipe->server.label);
}

static void send_datagram(chicane_pipe *pipe, const uint8_t *datagram, size_t bytes)
{
    if (pipe->chosen) {
        pipe->send_error = host_send(&pipe->sock, &pipe->to, datagram, bytes);
        return;
    }
    bool sent = false;
    for (unsigned i = 0; i < pipe->server.count; i++) {
        int error = host_send(&pipe->sock, &pipe->server.found[i], datagram, bytes);
        sent |= error == 0;
        pipe->send_error = sent ? 0 : error;
    }
}

static void send_handshake(chicane_pipe *pipe, uint32_t now_us)
{
    uint8_t datagram[CHICANE_DATAGRAM_BYTES];
    size_t bytes = chicane_secure_next_datagram(pipe->secure, now_us, datagram);
    if (bytes > 0)
        send_datagram(pipe, datagram, bytes);
}

static void finish_opening(chicane_pipe *pipe, uint32_t now_us)
{
    chicane_secure_server_key(pipe->secure, &pipe->server_key);
    pipe->knows_server_key = true;
    pipe->heard_us = now_us;
    pipe->state = CHICANE_LINK_OPEN;
    if (pipe->pin_owed && !pin_save(pipe->server.label, &pipe->server_key, pipe->reason_text,
                                    sizeof pipe->reason_text)) {
        pipe->state = CHICANE_LINK_CLOSED;
        pipe->reason = CHICANE_REASON_OTHER;
        return;
    }
    pipe->pin_owed = false;
}

static void follow_handshake(chicane_pipe *pipe, uint32_t now_us)
{
    chicane_link_state state = chicane_secure_state(pipe->secure);
    if (state == CHICANE_LINK_OPEN)
        finish_opening(pipe, now_us);
    else if (state == CHICANE_LINK_CLOSED)
        close_with(pipe, chicane_secure_reason(pipe->secure));
}

/* The first listed address to answer is chosen, and datagrams from the other listed ones are then
 * refused. Unlisted sources pass, because a host may answer from another of its addresses. */
static bool accept_source(chicane_pipe *pipe, const host_address *source)
{
    for (unsigned i = 0; i < pipe->server.count; i++) {
        if (memcmp(source, &pipe->server.found[i], sizeof *source) != 0)
            continue;
        if (!pipe->chosen)
            pipe->to = *source;
        pipe->chosen = true;
        return memcmp(source, &pipe->to, sizeof *source) == 0;
    }
    return true;
}

/* False if no datagram was waiting. `*message_bytes` is 0 unless it held a message. */
static bool read_datagram(chicane_pipe *pipe, uint32_t now_us, uint8_t *message,
                          size_t *message_bytes)
{
    uint8_t datagram[CHICANE_DATAGRAM_BYTES];
    host_address source;
    bool opening = pipe->state == CHICANE_LINK_OPENING;
    ptrdiff_t bytes =
        host_receive(&pipe->sock, datagram, sizeof datagram, opening ? &source : NULL);
    *message_bytes = 0;
    if (bytes < 0 || pipe->state == CHICANE_LINK_CLOSED ||
        (opening && !accept_source(pipe, &source)))
        return bytes >= 0;
    size_t opened = chicane_secure_receive(pipe->secure, datagram, (size_t)bytes, now_us, message);
    if (opening)
        follow_handshake(pipe, now_us);
    *message_bytes = pipe->state == CHICANE_LINK_OPEN ? opened : 0;
    return true;
}

static uint32_t silence_ms(const chicane_pipe *pipe, uint32_t now_us)
{
    return (now_us - pipe->heard_us) / 1000;
}

static void watch_opening(chicane_pipe *pipe, uint32_t now_us)
{
    if (pipe->state == CHICANE_LINK_OPENING)
        follow_handshake(pipe, now_us);
    if (pipe->state == CHICANE_LINK_OPENING && silence_ms(pipe, now_us) >= pipe->timeout_ms)
        close_with(pipe, CHICANE_REASON_NO_ANSWER);
}

size_t chicane_pipe_receive(chicane_pipe *pipe, uint8_t message[CHICANE_MESSAGE_BYTES])
{
    uint32_t now_us = chicane_now_us();
    size_t bytes;
    /* This is checked before reading. After a long stall, old datagrams are still waiting, and they
     * would make a dead link seem alive. */
    if (pipe->state == CHICANE_LINK_OPEN && silence_ms(pipe, now_us) >= WIRE_TIMEOUT_MS)
        close_with(pipe, CHICANE_REASON_TIMED_OUT);
    for (unsigned i = 0; i < DATAGRAMS_PER_CALL && read_datagram(pipe, now_us, message, &bytes);
         i++) {
        if (bytes > 0) {
            pipe->heard_us = now_us;
            return bytes;
        }
    }
    send_handshake(pipe, now_us);
    watch_opening(pipe, now_us);
    return 0;
}

void chicane_pipe_send(chicane_pipe *pipe, const uint8_t *message, size_t message_bytes)
{
    uint8_t datagram[CHICANE_DATAGRAM_BYTES];
    if (pipe->state != CHICANE_LINK_OPEN)
        return;
    size_t bytes = chicane_secure_seal(pipe->secure, message, message_bytes, datagram);
    if (bytes > 0)
        send_datagram(pipe, datagram, bytes);
}

static bool start_handshake(chicane_pipe *pipe)
{
    pipe->state = CHICANE_LINK_OPENING;
    pipe->reason = CHICANE_REASON_NONE;
    pipe->reason_text[0] = '\0';
    pipe->chosen = false;
    pipe->heard_us = chicane_now_us();
    if (chicane_secure_init(pipe->secure_memory, chicane_secure_bytes(), &pipe->driver_key,
                            pipe->knows_server_key ? &pipe->server_key : NULL, pipe->heard_us,
                            &pipe->secure) != CHICANE_OK)
        return false;
    send_handshake(pipe, pipe->heard_us);
    return true;
}

void chicane_pipe_reopen(chicane_pipe *pipe)
{
    start_handshake(pipe); /* Only the first can fail. */
}

static bool load_keys(chicane_pipe *pipe, const chicane_pipe_config *config, char *why,
                      size_t why_bytes)
{
    if (config->key)
        pipe->driver_key = *config->key;
    else if (chicane_key_load(config->name, &pipe->driver_key, why, why_bytes) != CHICANE_OK)
        return false;
    pipe->pins_on_disk = !config->server_key;
    if (config->server_key) {
        pipe->server_key = *config->server_key;
        pipe->knows_server_key = true;
    } else if (!config->accept_new_server_key &&
               !pin_load(pipe->server.label, &pipe->server_key, &pipe->knows_server_key, why,
                         why_bytes)) {
        return false;
    }
    pipe->pin_owed = !pipe->knows_server_key;
    return true;
}

chicane_pipe *chicane_pipe_open(const chicane_pipe_config *config, char *why, size_t why_bytes)
{
    chicane_pipe *pipe = calloc(1, sizeof *pipe + chicane_secure_bytes());
    if (!pipe) {
        snprintf(why, why_bytes, "out of memory");
        return NULL;
    }
    pipe->timeout_ms = config->timeout_ms ? config->timeout_ms : DEFAULT_TIMEOUT_MS;
    if (!host_socket_open(&pipe->sock, why, why_bytes) ||
        !address_resolve(&pipe->sock, config->address, &pipe->server, why, why_bytes) ||
        !load_keys(pipe, config, why, why_bytes))
        goto fail;
    if (start_handshake(pipe))
        return pipe;
    snprintf(why, why_bytes, "cannot start libsodium");
fail:
    chicane_pipe_close(pipe);
    return NULL;
}

void chicane_pipe_close(chicane_pipe *pipe)
{
    if (!pipe)
        return;
    host_socket_close(&pipe->sock);
    sodium_memzero(pipe, sizeof *pipe + chicane_secure_bytes());
    free(pipe);
}

const host_socket *pipe_socket(const chicane_pipe *pipe)
{
    return &pipe->sock;
}

int chicane_pipe_fd(const chicane_pipe *pipe)
{
    return pipe->sock.fd;
}

chicane_link_state chicane_pipe_state(const chicane_pipe *pipe)
{
    return pipe->state;
}

chicane_reason chicane_pipe_reason(const chicane_pipe *pipe)
{
    return pipe->reason;
}

const char *chicane_pipe_reason_text(const chicane_pipe *pipe)
{
    return pipe->reason_text;
}

bool chicane_pipe_server_key(const chicane_pipe *pipe, chicane_key *key)
{
    return chicane_secure_server_key(pipe->secure, key);
}

void chicane_pipe_accept_server_key(chicane_pipe *pipe)
{
    if (pipe->reason != CHICANE_REASON_SERVER_KEY_CHANGED)
        return;
    chicane_secure_server_key(pipe->secure, &pipe->server_key);
    pipe->pin_owed = pipe->pins_on_disk;
    chicane_pipe_reopen(pipe);
}
