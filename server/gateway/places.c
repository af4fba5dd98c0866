/* A page may name the server by its host's name, but not every browser looks such a name up. So an
 * offer also lists the addresses at which the game's port is likely to be found. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "server/gateway/inside.h"

/* A home server's name may follow a changing address. */
enum { LOOKUP_LASTS_MS = 60000 };

static void on_looked_up(uv_getaddrinfo_t *request, int status, struct addrinfo *results)
{
    gateway *self = request->data;
    public_lookup *lookup = &self->lookup;
    if (status != 0 && status != UV_EAI_CANCELED && !lookup->has_failed) {
        char line[sizeof lookup->asked.host + 128];
        snprintf(line, sizeof line, "cannot find the address of public_address \"%s\": %s",
                 lookup->asked.host, uv_strerror(status));
        self->hooks.log(self->hooks.context, line);
    }
    lookup->has_failed = status != 0;
    lookup->is_under_way = false;
    lookup->stale_ms = gateway_now_ms(self) + LOOKUP_LASTS_MS;
    if (status == 0)
        lookup->found_count = 0;
    for (const struct addrinfo *one = results; one && lookup->found_count < PUBLIC_PLACES_MAX;
         one = one->ai_next)
        lookup->found[lookup->found_count++] = address_without_port(one->ai_addr);
    uv_freeaddrinfo(results);
}

bool places_are_ready(gateway *self)
{
    public_lookup *lookup = &self->lookup;
    if (lookup->is_under_way)
        return lookup->stale_ms != 0;
    host_and_port wanted = gateway_read_rules(self).public_address;
    if (strcmp(wanted.host, lookup->asked.host) != 0)
        *lookup = (public_lookup){0};
    lookup->asked = wanted;
    if (!wanted.host[0] || gateway_now_ms(self) < lookup->stale_ms)
        return true;
    lookup->request.data = self;
    lookup->is_under_way = uv_getaddrinfo(&self->loop, &lookup->request, on_looked_up, wanted.host,
                                          NULL, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}) == 0;
    return !lookup->is_under_way || lookup->stale_ms != 0;
}

static void add_place(json_t *places, const league_address *address, uint16_t port)
{
    char host[ADDRESS_TEXT_SIZE];
    address_text(address, host);
    json_t *place = json_pack("{ss si}", "host", host, "port", port);
    bool is_new = true;
    for (size_t i = 0; i < json_array_size(places); i++)
        is_new &= !json_equal(place, json_array_get(places, i));
    if (is_new)
        json_array_append(places, place);
    json_decref(place);
}

/* The address from which this machine would reach the visitor. Nothing is sent. */
static bool find_facing(const game_port *port, const league_address *visitor, league_address *own)
{
    if (!port->wildcard) {
        *own = address_without_port(&port->address.any);
        return true;
    }
    sa_family_t family = port->address.any.sa_family;
    if (family == AF_INET && !address_is_ipv4(visitor))
        return false;
    socket_address place = address_with_port(visitor, address_port(&port->address), family);
    socklen_t bytes = address_bytes(&place);
    int fd = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return false;
    bool found = connect(fd, &place.any, bytes) == 0 && getsockname(fd, &place.any, &bytes) == 0;
    close(fd);
    *own = address_without_port(&place.any);
    return found;
}

void places_describe(gateway *self, const league_address *visitor, json_t *offer)
{
    const public_lookup *lookup = &self->lookup;
    const game_port *ports = self->ports->items;
    uint16_t public_port = lookup->asked.port ? lookup->asked.port : address_port(&ports->address);
    json_t *places = json_array();
    for (size_t i = 0; i < lookup->found_count; i++)
        add_place(places, &lookup->found[i], public_port);
    /* A private address is of no use to a visitor from outside, and none of their business. */
    for (const game_port *port = ports; port < ports + self->ports->count; port++) {
        league_address own;
        if (find_facing(port, visitor, &own) &&
            (!address_is_private(&own) || address_is_private(visitor)))
            add_place(places, &own, address_port(&port->address));
    }
    json_object_set_new(offer, "port", json_integer(public_port));
    json_object_set_new(offer, "places", places);
}
