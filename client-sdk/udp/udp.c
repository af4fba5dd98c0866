#include "client-sdk/udp/pipe.h"

#include <chicane/udp.h>
#include <stdio.h>
#include <stdlib.h>

#define RECONNECT_US 60000000U
#define MESSAGES_PER_UPDATE 512 /* More than a socket holds, so a flood cannot keep an update. */
#define GOODBYES 3              /* Nothing acknowledges one, so it is repeated. */

struct chicane_udp {
    chicane_pipe *pipe;
    chicane_client *client;
    chicane_link_state reported; /* To the client. */
    bool connected;              /* The client has heard the server on this link. */
    bool may_reconnect, reconnecting;
    uint32_t lost_us, updated_us;
    uint64_t client_memory[];
};

chicane_udp *chicane_udp_open(const chicane_udp_config *config, char *why, size_t why_bytes)
{
    chicane_client_config wanted = config->client;
    wanted.reconnects = !config->no_reconnect;
    size_t client_bytes = chicane_client_bytes(&wanted);
    chicane_udp *udp = calloc(1, sizeof *udp + client_bytes);
    chicane_status status =
        udp ? chicane_client_init(udp->client_memory, client_bytes, &wanted, &udp->client)
            : CHICANE_ERR_MEMORY;
    if (status != CHICANE_OK) {
        snprintf(why, why_bytes, "cannot make a client: %s", chicane_status_text(status));
        goto fail;
    }
    udp->may_reconnect = !config->no_reconnect;
    udp->reported = CHICANE_LINK_OPENING;
    udp->updated_us = chicane_now_us();
    udp->pipe = chicane_pipe_open(&config->pipe, why, why_bytes);
    if (udp->pipe)
        return udp;
fail:
    free(udp);
    return NULL;
}

void chicane_udp_close(chicane_udp *udp)
{
    if (!udp)
        return;
    uint8_t message[CHICANE_MESSAGE_BYTES];
    size_t bytes;
    chicane_client_disconnect(udp->client);
    while ((bytes = chicane_client_next_message(udp->client, message)) > 0)
        for (int i = 0; i < GOODBYES; i++)
            chicane_pipe_send(udp->pipe, message, bytes);
    chicane_pipe_close(udp->pipe);
    free(udp);
}

static void reopen(chicane_udp *udp)
{
    if (!udp->reconnecting)
        udp->lost_us = udp->updated_us;
    udp->reconnecting = true;
    udp->reported = CHICANE_LINK_OPENING;
    udp->connected = false;
    chicane_pipe_reopen(udp->pipe);
}

static void lose_link(chicane_udp *udp)
{
    chicane_reason reason = chicane_pipe_reason(udp->pipe);
    bool silent = reason == CHICANE_REASON_TIMED_OUT || reason == CHICANE_REASON_NO_ANSWER;
    bool retrying = udp->reconnecting ? silent && udp->updated_us - udp->lost_us < RECONNECT_US
                                      : udp->may_reconnect && reason == CHICANE_REASON_TIMED_OUT;
    chicane_client_link_closed(udp->client, reason, chicane_pipe_reason_text(udp->pipe), retrying);
    if (retrying)
        reopen(udp);
    udp->reconnecting = retrying;
}

/* Keeps the client and the pipe in step, whichever of them is first to notice a change. */
static void report_link(chicane_udp *udp)
{
    chicane_state client_state = chicane_client_state(udp->client);
    chicane_link_state state = chicane_pipe_state(udp->pipe);
    if (state == udp->reported) {
        if (udp->connected && client_state == CHICANE_CONNECTING)
            reopen(udp);
        udp->connected = state == CHICANE_LINK_OPEN && client_state != CHICANE_CONNECTING;
        udp->reconnecting &= !udp->connected;
        return;
    }
    udp->reported = state;
    udp->connected = false;
    if (state == CHICANE_LINK_OPEN)
        chicane_client_link_opened(udp->client);
    else if (state == CHICANE_LINK_OPENING)
        chicane_client_link_closed(udp->client, CHICANE_REASON_NONE, NULL, true);
    else if (client_state != CHICANE_DISCONNECTED)
        lose_link(udp);
}

bool chicane_udp_update(chicane_udp *udp)
{
    uint8_t message[CHICANE_MESSAGE_BYTES];
    size_t bytes = 1;
    udp->updated_us = chicane_now_us();
    report_link(udp);
    for (unsigned i = 0; i < MESSAGES_PER_UPDATE && bytes > 0; i++) {
        bytes = chicane_pipe_receive(udp->pipe, message);
        report_link(udp);
        if (bytes > 0)
            chicane_client_receive(udp->client, message, bytes, udp->updated_us);
    }
    chicane_client_update(udp->client, udp->updated_us);
    while ((bytes = chicane_client_next_message(udp->client, message)) > 0)
        chicane_pipe_send(udp->pipe, message, bytes);
    return chicane_client_state(udp->client) != CHICANE_DISCONNECTED;
}

void chicane_udp_wait(chicane_udp *udp, uint32_t max_ms)
{
    uint32_t idle_us = chicane_client_idle_us(udp->client);
    uint32_t spent_us = chicane_now_us() - udp->updated_us;
    uint32_t wait_ms = idle_us > spent_us ? (idle_us - spent_us + 999) / 1000 : 0;
    host_wait(pipe_socket(udp->pipe), wait_ms < max_ms ? wait_ms : max_ms);
}

chicane_client *chicane_udp_client(chicane_udp *udp)
{
    return udp->client;
}

chicane_race *chicane_udp_race(chicane_udp *udp)
{
    return chicane_client_race(udp->client);
}

chicane_pipe *chicane_udp_pipe(chicane_udp *udp)
{
    return udp->pipe;
}
