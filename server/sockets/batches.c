#include "server/sockets/batches.h"

#include <string.h>

#include "common/secure/seal.h"

enum {
    LONGEST_WAIT_MS = 1000,
    MOST_PER_READING = 4096 /* From one socket, so that a flood cannot hold up the tick. */
};

static void rearm(batches *self, size_t i)
{
    batch_slot *slot = &self->in_slots[i];
    slot->part = (struct iovec){self->in_bytes + i * self->in_stride_bytes, self->in_stride_bytes};
    self->in[i].msg_hdr = (struct msghdr){.msg_name = &slot->peer,
                                          .msg_namelen = sizeof slot->peer,
                                          .msg_iov = &slot->part,
                                          .msg_iovlen = 1,
                                          .msg_control = slot->control,
                                          .msg_controllen = sizeof slot->control};
}

/* Short datagrams are read close together, so that they touch fewer pages of memory. */
static int read_batch(batches *self, int socket, size_t most_bytes)
{
    if (self->in_stride_bytes != most_bytes) {
        self->in_stride_bytes = most_bytes;
        for (size_t i = 0; i < BATCH_DATAGRAMS; i++)
            rearm(self, i);
    }
    return recvmmsg(socket, self->in, BATCH_DATAGRAMS, 0, NULL);
}

void batches_init(batches *self, const game_ports *ports)
{
    self->ports = ports;
}

/* The address to answer from. For a broadcast, IPv4 names one and IPv6 is left to the kernel. */
static void read_local_address(struct msghdr *header, server_peer *peer)
{
    for (struct cmsghdr *item = CMSG_FIRSTHDR(header); item; item = CMSG_NXTHDR(header, item)) {
        if (item->cmsg_level == IPPROTO_IP && item->cmsg_type == IP_PKTINFO) {
            struct in_pktinfo facts;
            memcpy(&facts, CMSG_DATA(item), sizeof facts);
            peer->local = address_of_ipv4(&facts.ipi_spec_dst);
            return;
        }
        if (item->cmsg_level == IPPROTO_IPV6 && item->cmsg_type == IPV6_PKTINFO) {
            struct in6_pktinfo facts;
            memcpy(&facts, CMSG_DATA(item), sizeof facts);
            if (!IN6_IS_ADDR_MULTICAST(&facts.ipi6_addr))
                memcpy(&peer->local, &facts.ipi6_addr, sizeof peer->local);
        }
    }
}

static server_peer sender_of(struct msghdr *header, size_t port)
{
    const socket_address *from = header->msg_name;
    server_peer peer = {.address = address_without_port(&from->any),
                        .port = address_port(from),
                        .socket = (uint8_t)port,
                        .interface = from->any.sa_family == AF_INET6 ? from->v6.sin6_scope_id : 0};
    read_local_address(header, &peer);
    return peer;
}

/* So that a client's round trip does not include the wait for a tick. The kernel's stamp is the
 * first control message, and is on the wall clock, which may have been set since. */
static server_time arrival_of(struct msghdr *header, server_time now)
{
    const struct cmsghdr *item = CMSG_FIRSTHDR(header);
    if (item && item->cmsg_level == SOL_SOCKET && item->cmsg_type == SCM_TIMESTAMP) {
        struct timeval stamp;
        memcpy(&stamp, CMSG_DATA(item), sizeof stamp);
        int64_t waited_ms = now.unix_ms - (stamp.tv_sec * 1000 + stamp.tv_usec / 1000);
        if (waited_ms > 0 && waited_ms < LONGEST_WAIT_MS)
            now.monotonic_ms -= (uint64_t)waited_ms;
    }
    return now;
}

static size_t whole_bytes(const struct mmsghdr *received)
{
    return received->msg_hdr.msg_flags & MSG_TRUNC ? 0 : received->msg_len;
}

bool batches_receive(batches *self, size_t port, size_t socket, server *core, server_time now)
{
    const game_port *source = &self->ports->items[port];
    /* A broadcast reaches every socket of the group, and must be answered only once. */
    bool only_sealed = source->steered && socket > 0;
    size_t total = 0;
    int count;
    do {
        count = read_batch(self, source->sockets[socket],
                           only_sealed ? PORT_PROMPT_DATAGRAM_BYTES : BATCH_PACKET_BYTES);
        for (int i = 0; i < count; i++)
            server_prefetch(core, self->in_slots[i].part.iov_base, self->in[i].msg_len);
        for (size_t i = 0; (int)i < count; i++, total++) {
            struct msghdr *header = &self->in[i].msg_hdr;
            const uint8_t *datagram = header->msg_iov->iov_base;
            server_peer from = sender_of(header, port);
            if (!only_sealed || datagram[0] & SEAL_BIT)
                server_receive(core, datagram, whole_bytes(&self->in[i]), &from,
                               arrival_of(header, now));
            rearm(self, i);
        }
    } while (count == BATCH_DATAGRAMS && total < MOST_PER_READING);
    return total > source->socket_holds / 3 || total >= MOST_PER_READING;
}

void batches_receive_from_browsers(batches *self, size_t port, batch_hook *hook, void *context)
{
    int count = read_batch(self, self->ports->items[port].browser_socket, BATCH_PACKET_BYTES);
    for (size_t i = 0; (int)i < count; i++) {
        server_peer from = sender_of(&self->in[i].msg_hdr, port);
        hook(context, self->in_slots[i].part.iov_base, whole_bytes(&self->in[i]), &from);
        rearm(self, i);
    }
}

uint8_t *batches_buffer(batches *self)
{
    return self->out_bytes + self->out_used_bytes;
}

static void add_control(struct msghdr *header, batch_slot *slot, int level, int type,
                        const void *data, size_t data_bytes)
{
    memset(slot->control, 0, sizeof slot->control);
    header->msg_control = slot->control;
    header->msg_controllen = CMSG_SPACE(data_bytes);
    struct cmsghdr *item = (struct cmsghdr *)slot->control;
    *item =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(data_bytes), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(item), data, data_bytes);
}

static void write_local_address(struct msghdr *header, batch_slot *slot, const server_peer *to)
{
    if (address_is_ipv4(&to->address)) {
        struct in_pktinfo facts = {.ipi_spec_dst = address_as_ipv4(&to->local)};
        add_control(header, slot, IPPROTO_IP, IP_PKTINFO, &facts, sizeof facts);
    } else {
        struct in6_pktinfo facts = {0};
        memcpy(&facts.ipi6_addr, &to->local, sizeof facts.ipi6_addr);
        add_control(header, slot, IPPROTO_IPV6, IPV6_PKTINFO, &facts, sizeof facts);
    }
}

void batches_send(batches *self, const server_peer *to, size_t datagram_bytes)
{
    if (to->socket != self->out_port) {
        const uint8_t *datagram = batches_buffer(self);
        batches_flush(self);
        memmove(batches_buffer(self), datagram, datagram_bytes);
        self->out_port = to->socket;
    }
    const game_port *port = &self->ports->items[to->socket];
    batch_slot *slot = &self->out_slots[self->out_count];
    slot->peer = address_with_port(&to->address, to->port, port->address.any.sa_family);
    if (slot->peer.any.sa_family == AF_INET6)
        slot->peer.v6.sin6_scope_id = to->interface;
    slot->part = (struct iovec){batches_buffer(self), datagram_bytes};
    struct msghdr *header = &self->out[self->out_count].msg_hdr;
    *header = (struct msghdr){.msg_name = &slot->peer,
                              .msg_namelen = address_bytes(&slot->peer),
                              .msg_iov = &slot->part,
                              .msg_iovlen = 1};
    if (port->wildcard)
        write_local_address(header, slot, to);
    self->out_used_bytes += datagram_bytes;
    if (++self->out_count == BATCH_DATAGRAMS)
        batches_flush(self);
}

void batches_flush(batches *self)
{
    /* The group's sockets take turns, so that their send buffers add up too. */
    const game_port *port = &self->ports->items[self->out_port];
    for (size_t done = 0; done < self->out_count;) {
        int sent = sendmmsg(port->sockets[self->flushes++ % port->socket_count], self->out + done,
                            (unsigned)(self->out_count - done), 0);
        self->unsent += sent <= 0;
        done += sent > 0 ? (size_t)sent : 1;
    }
    self->out_count = self->out_used_bytes = 0;
}
