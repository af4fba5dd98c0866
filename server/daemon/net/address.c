#include "server/daemon/net/address.h"

#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

bool address_parse(const char *text, socket_address *address, char *why, size_t why_bytes)
{
    char host[NI_MAXHOST];
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    const char *colon = strchr(bracket ? bracket : text, ':');
    if (colon && strchr(colon + 1, ':'))
        colon = NULL;
    const char *port = colon ? colon + 1 : ADDRESS_DEFAULT_PORT;
    const char *first = bracket ? text + 1 : text;
    const char *end = bracket ? bracket : colon ? colon : text + strlen(text);
    snprintf(host, sizeof host, "%.*s", (int)(end - first), first);
    if (!is_port(port) || is_port(host) || (bracket && bracket[1] && bracket + 1 != colon)) {
        snprintf(why, why_bytes, "\"%s\" is not ADDR:PORT, such as 0.0.0.0:7450 or [::]:7450",
                 text);
        return false;
    }

    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV}, *found;
    int failure = getaddrinfo(host[0] ? host : "::", port, &hints, &found);
    if (failure) {
        snprintf(why, why_bytes, "cannot find the address of \"%s\": %s", host,
                 gai_strerror(failure));
        return false;
    }
    memset(address, 0, sizeof *address);
    memcpy(address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

void address_format(const socket_address *address, char text[ADDRESS_TEXT_SIZE])
{
    char host[64] = "?", port[8] = "?";
    getnameinfo(&address->any, address_bytes(address), host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, address->any.sa_family == AF_INET ? "%s:%s" : "[%s]:%s", host,
             port);
}

bool address_is_wildcard(const socket_address *address)
{
    if (address->any.sa_family == AF_INET)
        return address->v4.sin_addr.s_addr == htonl(INADDR_ANY);
    return IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr);
}
