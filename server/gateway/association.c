#include "server/gateway/association.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <usrsctp.h>

#include "common/wire/wire.h"
#include "server/gateway/chunks.h"

enum {
    PORT = 5000,
    BINARY_MESSAGE = 53, /* Its payload protocol identifier, from RFC 8831. */
    /* With the headers of SCTP, DTLS, UDP and IPv6, this is within the 1,280 of any path. */
    CHUNKS_BYTES = 1180,
    SEND_BUFFER_BYTES = 16384,
    RECEIVE_BUFFER_BYTES = 65536,
    LEAST_TIMEOUT_MS = 400,
    MOST_TIMEOUT_MS = 1000,
    STOPPING_TRIES = 100
};

/* The library knows an association by its address in memory, and may still name one that has been
 * closed. So these are never freed while it runs, but wait their turn to be used again. */
struct association {
    struct socket *socket; /* NULL while it is spare. */
    layer_hooks hooks;
    bool has_ended;
    STAILQ_ENTRY(association) in_spares;
};

static STAILQ_HEAD(, association) spares = STAILQ_HEAD_INITIALIZER(spares);

static int transmit(void *address, void *packet, size_t bytes, uint8_t service, uint8_t unsplit)
{
    (void)service, (void)unsplit;
    association *self = address;
    struct sctp_common_header *header = packet;
    header->crc32c = 0;
    header->crc32c = usrsctp_crc32c(packet, bytes);
    if (self->socket)
        self->hooks.transmit(self->hooks.context, packet, bytes);
    return 0;
}

/* Called as a packet is read, which costs less than fetching the message from the socket. */
static int deliver(struct socket *socket, union sctp_sockstore from, void *message, size_t bytes,
                   struct sctp_rcvinfo facts, int flags, void *context)
{
    (void)socket, (void)from, (void)facts;
    association *self = context;
    self->has_ended |= !message || bytes > WIRE_DATAGRAM_BYTES || !(flags & MSG_EOR);
    if (self->socket && !self->has_ended)
        self->hooks.deliver(self->hooks.context, message, bytes);
    free(message);
    return 1;
}

void associations_start(void)
{
    usrsctp_init_nothreads(0, transmit, NULL);
    /* DTLS has checked what comes in. What goes out gets its checksum in transmit(). */
    usrsctp_enable_crc32c_offload();
    /* Extensions that a data channel does not need are left out of the peer's reach. */
    usrsctp_sysctl_set_sctp_auto_asconf(0);
    usrsctp_sysctl_set_sctp_asconf_enable(0);
    usrsctp_sysctl_set_sctp_auth_enable(0);
    usrsctp_sysctl_set_sctp_ecn_enable(0);
    usrsctp_sysctl_set_sctp_reconfig_enable(0);
    usrsctp_sysctl_set_sctp_sendspace(SEND_BUFFER_BYTES);
    usrsctp_sysctl_set_sctp_recvspace(RECEIVE_BUFFER_BYTES);
    usrsctp_sysctl_set_sctp_rto_min_default(LEAST_TIMEOUT_MS);
    usrsctp_sysctl_set_sctp_rto_initial_default(LEAST_TIMEOUT_MS);
    usrsctp_sysctl_set_sctp_rto_max_default(MOST_TIMEOUT_MS);
}

void associations_advance(uint32_t elapsed_ms)
{
    usrsctp_handle_timers(elapsed_ms);
}

void associations_stop(void)
{
    for (int tries = 0; usrsctp_finish() != 0 && tries < STOPPING_TRIES; tries++)
        usrsctp_handle_timers(MOST_TIMEOUT_MS);
    for (association *spare; (spare = STAILQ_FIRST(&spares));) {
        STAILQ_REMOVE_HEAD(&spares, in_spares);
        free(spare);
    }
}

static association *take_spare(void)
{
    association *spare = STAILQ_FIRST(&spares);
    if (spare)
        STAILQ_REMOVE_HEAD(&spares, in_spares);
    else if ((spare = calloc(1, sizeof *spare)))
        usrsctp_register_address(spare);
    return spare;
}

static bool set_options(struct socket *socket)
{
    struct linger abort_on_close = {.l_onoff = 1};
    struct sctp_initmsg streams = {.sinit_num_ostreams = 1, .sinit_max_instreams = 1};
    struct sctp_paddrparams path = {.spp_pathmtu = CHUNKS_BYTES,
                                    .spp_flags = SPP_PMTUD_DISABLE | SPP_HB_DISABLE};
    return !usrsctp_set_non_blocking(socket, 1) &&
           !usrsctp_setsockopt(socket, SOL_SOCKET, SO_LINGER, &abort_on_close,
                               sizeof abort_on_close) &&
           !usrsctp_setsockopt(socket, IPPROTO_SCTP, SCTP_NODELAY, &(int){1}, sizeof(int)) &&
           !usrsctp_setsockopt(socket, IPPROTO_SCTP, SCTP_INITMSG, &streams, sizeof streams) &&
           !usrsctp_setsockopt(socket, IPPROTO_SCTP, SCTP_PEER_ADDR_PARAMS, &path, sizeof path);
}

association *association_create(layer_hooks hooks)
{
    association *self = take_spare();
    if (!self)
        return NULL;
    struct sockaddr_conn address = {
        .sconn_family = AF_CONN, .sconn_port = htons(PORT), .sconn_addr = self};
    struct sockaddr *both_ends = (struct sockaddr *)&address;
    self->hooks = hooks;
    self->has_ended = false;
    self->socket = usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, deliver, NULL, 0, self);
    if (self->socket && set_options(self->socket) &&
        usrsctp_bind(self->socket, both_ends, sizeof address) == 0 &&
        (usrsctp_connect(self->socket, both_ends, sizeof address) == 0 || errno == EINPROGRESS))
        return self;
    association_destroy(self);
    return NULL;
}

void association_destroy(association *self)
{
    if (!self)
        return;
    if (self->socket)
        usrsctp_close(self->socket);
    self->socket = NULL;
    STAILQ_INSERT_TAIL(&spares, self, in_spares);
}

bool association_receive(association *self, const uint8_t *packet, size_t bytes)
{
    if (chunks_are_sound(packet, bytes))
        usrsctp_conninput(self, packet, bytes, 0);
    /* With messages taken as they come, there is nothing to read but the end. */
    return !self->has_ended &&
           !(usrsctp_get_events(self->socket) & (SCTP_EVENT_READ | SCTP_EVENT_ERROR));
}

void association_send(association *self, const uint8_t *message, size_t bytes)
{
    struct sctp_sendv_spa manner = {
        .sendv_flags = SCTP_SEND_SNDINFO_VALID | SCTP_SEND_PRINFO_VALID,
        .sendv_sndinfo = {.snd_flags = SCTP_UNORDERED, .snd_ppid = htonl(BINARY_MESSAGE)},
        .sendv_prinfo = {.pr_policy = SCTP_PR_SCTP_RTX, .pr_value = 0}};
    usrsctp_sendv(self->socket, message, bytes, NULL, 0, &manner, sizeof manner, SCTP_SENDV_SPA, 0);
}
