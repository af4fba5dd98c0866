/* The host's network in a browser. There is one socket, which network.js keeps, and whatever
 * address it is given, it reaches the server that the page came from. */
#include "host/network.h"

#include <emscripten.h>
#include <stdio.h>

/* clang-format off */
EM_JS(void, network_send, (const void *data, size_t bytes),
      { Module.network.send(HEAPU8.subarray(data, data + bytes)); })
EM_JS(int, network_receive, (void *data, size_t capacity),
      { return Module.network.receive(HEAPU8.subarray(data, data + capacity)); })
EM_JS(void, network_close, (void), { Module.network.close(); })
/* clang-format on */

uint32_t host_now_us(void)
{
    return (uint32_t)(uint64_t)(emscripten_get_now() * 1000);
}

bool host_socket_open(host_socket *out, char *why, size_t why_bytes)
{
    (void)why, (void)why_bytes;
    *out = (host_socket){0};
    return true;
}

void host_socket_close(host_socket *sock)
{
    network_close();
    sock->fd = -1;
}

int host_send(const host_socket *from, const host_address *to, const void *data, size_t bytes)
{
    (void)from, (void)to;
    network_send(data, bytes);
    return 0;
}

ptrdiff_t host_receive(const host_socket *sock, void *data, size_t capacity, host_address *source)
{
    (void)sock;
    if (source)
        *source = (host_address){0};
    return network_receive(data, capacity);
}

/* A page cannot wait: nothing arrives until it returns to the browser. */
bool host_wait(const host_socket *sock, uint32_t wait_ms)
{
    (void)sock, (void)wait_ms;
    return false;
}

unsigned host_resolve(const host_socket *from, const char *name, uint16_t port, host_address *found,
                      unsigned most, char *why, size_t why_bytes)
{
    (void)from, (void)name, (void)port, (void)most, (void)why, (void)why_bytes;
    found[0] = (host_address){0};
    return 1;
}

unsigned host_lan_addresses(const host_socket *from, uint16_t port, host_address *found,
                            unsigned most)
{
    (void)from, (void)port, (void)found, (void)most;
    return 0;
}

uint16_t host_address_name(const host_address *address, char name[HOST_NAME_BYTES])
{
    (void)address;
    snprintf(name, HOST_NAME_BYTES, "localhost");
    return 0;
}
