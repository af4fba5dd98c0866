#include "server/sockets/ports.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    DATAGRAM_COST_BYTES = 1024, /* What the kernel charges a buffer for a small one. */
    DATAGRAMS_PER_CLIENT = 3,   /* A tenth of a second of controls. */
    LEAST_DATAGRAMS = 2048
};

static int set_option(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof value);
}

/* Returns the socket, or -1 with errno. Port 0 in the address becomes the port given. */
static int bind_socket(game_port *port, bool ipv6_only, bool shared)
{
    bool ipv6 = port->address.any.sa_family == AF_INET6;
    socklen_t bytes = address_bytes(&port->address);
    int fd = socket(port->address.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    /* A host with several addresses must answer from the one that it was sent to. */
    if (set_option(fd, SOL_SOCKET, SO_REUSEPORT, shared) ||
        set_option(fd, IPPROTO_IP, IP_PKTINFO, port->wildcard) ||
        (ipv6 && (set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, ipv6_only) ||
                  set_option(fd, IPPROTO_IPV6, IPV6_RECVPKTINFO, port->wildcard))) ||
        bind(fd, &port->address.any, bytes) || getsockname(fd, &port->address.any, &bytes)) {
        int cause = errno;
        close(fd);
        errno = cause;
        return -1;
    }
    return fd;
}

/* The kernel grants twice what is asked for, up to twice net.core.rmem_max. */
static size_t enlarge_buffers(int fd, int asked_bytes)
{
    int granted_bytes = 0;
    socklen_t size = sizeof granted_bytes;
    set_option(fd, SOL_SOCKET, SO_SNDBUF, asked_bytes);
    set_option(fd, SOL_SOCKET, SO_RCVBUF, asked_bytes);
    getsockopt(fd, SOL_SOCKET, SO_RCVBUF, &granted_bytes, &size);
    return (size_t)granted_bytes / DATAGRAM_COST_BYTES;
}

/* Sends STUN and DTLS to the browsers' socket, which joined the group last, and what is long or not
 * sealed to the first socket. It shares the rest by connection id. Were the kernel to refuse this,
 * it would share everything by sender: pings would wait for a tick, and browsers keep to
 * WebSockets. */
static bool steer(const game_port *port)
{
    enum { BROWSER_STEPS = 5 };
    struct sock_filter program[] = {
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PORT_STUN_BYTE, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, PORT_DTLS_LEAST_BYTE, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, PORT_DTLS_MOST_BYTE, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, (uint32_t)port->socket_count),

        BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, PORT_PROMPT_DATAGRAM_BYTES, 2, 0),
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, SEAL_BIT, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, 0),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SEAL_SERVER_HEADER_BYTES),
        BPF_STMT(BPF_ALU | BPF_MOD | BPF_K, (uint32_t)port->socket_count - 1),
        BPF_STMT(BPF_ALU | BPF_ADD, 1),
        BPF_STMT(BPF_RET | BPF_A, 0),
    };
    size_t first = port->browser_socket < 0 ? BROWSER_STEPS : 0;
    struct sock_fprog filter = {(unsigned short)(sizeof program / sizeof *program - first),
                                program + first};
    return !setsockopt(port->sockets[0], SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, &filter,
                       sizeof filter);
}

static void close_browser_socket(game_port *port)
{
    if (port->browser_socket >= 0)
        close(port->browser_socket);
    port->browser_socket = -1;
}

static bool open_port(game_port *port, bool ipv6_only, bool for_browsers, const settings *limits)
{
    size_t wanted = (size_t)limits->max_clients * DATAGRAMS_PER_CLIENT / 2 + LEAST_DATAGRAMS;
    size_t asked_bytes = limits->receive_buffer_bytes ? limits->receive_buffer_bytes
                                                      : wanted * DATAGRAM_COST_BYTES / 2;
    port->wildcard = address_is_wildcard(&port->address);
    /* Without this trial, a second server run by the same user would join the group unnoticed. */
    int trial = bind_socket(port, ipv6_only, false);
    if (trial < 0)
        return false;
    close(trial);
    do {
        int fd = bind_socket(port, ipv6_only, true);
        if (fd < 0)
            return false;
        port->sockets[port->socket_count++] = fd;
        port->socket_holds = enlarge_buffers(fd, (int)asked_bytes);
    } while ((port->socket_count - 1) * port->socket_holds < wanted &&
             port->socket_count < PORT_MAX_SOCKETS);
    if (for_browsers) {
        port->browser_socket = bind_socket(port, ipv6_only, true);
        if (port->browser_socket < 0)
            return false;
        enlarge_buffers(port->browser_socket, (int)asked_bytes);
    }
    port->steered = steer(port);
    if (!port->steered)
        close_browser_socket(port);
    return true;
}

bool ports_open(game_ports *ports, const settings_words *addresses, const settings *limits,
                bool for_browsers, char *why, size_t why_bytes)
{
    memset(ports, 0, sizeof *ports);
    for (size_t i = 0; i < PORTS_MAX; i++)
        ports->items[i].browser_socket = -1;
    if (addresses->count > PORTS_MAX) {
        snprintf(why, why_bytes, "cannot listen on more than %d addresses", PORTS_MAX);
        return false;
    }
    ports->count = addresses->count ? addresses->count : 1;
    bool any_ipv4 = false;
    for (size_t i = 0; i < ports->count; i++) {
        const char *text = addresses->count ? addresses->items[i] : ":" ADDRESS_DEFAULT_PORT;
        if (!address_parse(text, &ports->items[i].address, why, why_bytes))
            return false;
        any_ipv4 |= ports->items[i].address.any.sa_family == AF_INET;
    }
    for (game_port *port = ports->items; port < ports->items + ports->count; port++) {
        if (!open_port(port, any_ipv4, for_browsers, limits)) {
            const char *cause = strerror(errno);
            char text[ADDRESS_TEXT_SIZE];
            address_format(&port->address, text);
            snprintf(why, why_bytes, "cannot listen on UDP %s: %s", text, cause);
            return false;
        }
    }
    return true;
}

void ports_close(game_ports *ports)
{
    for (game_port *port = ports->items; port < ports->items + ports->count; port++) {
        close_browser_socket(port);
        while (port->socket_count)
            close(port->sockets[--port->socket_count]);
    }
}

void ports_stamp_arrivals(const game_ports *ports, bool stamp)
{
    for (const game_port *port = ports->items; port < ports->items + ports->count; port++)
        for (size_t i = 0; i < port->socket_count; i++)
            set_option(port->sockets[i], SOL_SOCKET, SO_TIMESTAMP, stamp);
}

static uint32_t overflowed(int fd)
{
    uint32_t facts[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof facts;
    getsockopt(fd, SOL_SOCKET, SO_MEMINFO, facts, &size);
    return facts[SK_MEMINFO_DROPS];
}

uint64_t ports_overflowed(const game_ports *ports)
{
    uint64_t dropped = 0;
    for (const game_port *port = ports->items; port < ports->items + ports->count; port++) {
        dropped += port->browser_socket < 0 ? 0 : overflowed(port->browser_socket);
        for (size_t i = 0; i < port->socket_count; i++)
            dropped += overflowed(port->sockets[i]);
    }
    return dropped;
}
