#include "client-sdk/udp/address.h"
#include "host/host_and_port.h"

#include <chicane/pipe.h>
#include <stdio.h>
#include <string.h>

static bool read_address(const char *text, host_and_port *place, char *why, size_t why_bytes)
{
    if (text && address_split(text, place) && place->host[0] && (place->port || !place->has_port)) {
        place->port = place->has_port ? place->port : CHICANE_DEFAULT_PORT;
        return true;
    }
    snprintf(why, why_bytes, "\"%s\" is not HOST or HOST:PORT, with a port from 1 to 65535",
             text ? text : "");
    return false;
}

bool chicane_address_is_valid(const char *address, char *why, size_t why_bytes)
{
    host_and_port place;
    return read_address(address, &place, why, why_bytes);
}

static void join_address(const char *host, unsigned port, char *text, size_t text_bytes)
{
    snprintf(text, text_bytes, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}

bool address_resolve(const host_socket *from, const char *text, address_list *list, char *why,
                     size_t why_bytes)
{
    host_and_port place;
    if (!read_address(text, &place, why, why_bytes))
        return false;
    join_address(place.host, place.port, list->label, sizeof list->label);
    list->count =
        host_resolve(from, place.host, place.port, list->found, ADDRESS_MAX_FOUND, why, why_bytes);
    return list->count > 0;
}

void address_describe(const host_address *address, char *text, size_t text_bytes)
{
    char name[HOST_NAME_BYTES];
    uint16_t port = host_address_name(address, name);
    join_address(name, port, text, text_bytes);
}

void address_beside(const char *known, const char *host, uint32_t port, char *text,
                    size_t text_bytes)
{
    static const char host_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:%";
    host_and_port place;
    if (!host)
        host = address_split(known, &place) ? place.host : "";
    text[0] = '\0';
    if (host[0] && !host[strspn(host, host_characters)] && port <= UINT16_MAX &&
        strlen(host) + sizeof "[]:65535" <= text_bytes)
        join_address(host, port, text, text_bytes);
}
