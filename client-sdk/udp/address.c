#include "client-sdk/udp/address.h"

#include <chicane/pipe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool split_address(const char *text, char host[HOST_NAME_BYTES], uint16_t *port)
{
    const char *end, *rest;
    if (text[0] == '[') {
        end = strchr(++text, ']');
        if (!end)
            return false;
        rest = end + 1;
    } else {
        end = strchr(text, ':');
        if (!end || end != strrchr(text, ':')) /* Several colons are a bare IPv6 address. */
            end = text + strlen(text);
        rest = end;
    }
    if (end == text || end - text >= HOST_NAME_BYTES)
        return false;
    snprintf(host, HOST_NAME_BYTES, "%.*s", (int)(end - text), text);
    *port = CHICANE_DEFAULT_PORT;
    if (!rest[0])
        return true;
    if (rest[0] != ':' || rest[1 + strspn(rest + 1, "0123456789")])
        return false;
    unsigned long number = strtoul(rest + 1, NULL, 10);
    *port = (uint16_t)number;
    return number >= 1 && number <= UINT16_MAX;
}

static bool read_address(const char *text, char host[HOST_NAME_BYTES], uint16_t *port, char *why,
                         size_t why_bytes)
{
    if (text && split_address(text, host, port))
        return true;
    snprintf(why, why_bytes, "\"%s\" is not HOST or HOST:PORT, with a port from 1 to 65535",
             text ? text : "");
    return false;
}

bool chicane_address_is_valid(const char *address, char *why, size_t why_bytes)
{
    char host[HOST_NAME_BYTES];
    uint16_t port;
    return read_address(address, host, &port, why, why_bytes);
}

static void join_address(const char *host, unsigned port, char *text, size_t text_bytes)
{
    snprintf(text, text_bytes, strchr(host, ':') ? "[%s]:%u" : "%s:%u", host, port);
}

bool address_resolve(const host_socket *from, const char *text, address_list *list, char *why,
                     size_t why_bytes)
{
    char name[HOST_NAME_BYTES];
    uint16_t port;
    if (!read_address(text, name, &port, why, why_bytes))
        return false;
    join_address(name, port, list->label, sizeof list->label);
    list->count = host_resolve(from, name, port, list->found, ADDRESS_MAX_FOUND, why, why_bytes);
    return list->count > 0;
}

void address_text(const host_address *address, char *text, size_t text_bytes)
{
    char name[HOST_NAME_BYTES];
    uint16_t port = host_address_name(address, name);
    join_address(name, port, text, text_bytes);
}
