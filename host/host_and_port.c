#include "host/host_and_port.h"

#include <stdlib.h>
#include <string.h>

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

bool address_split(const char *text, host_and_port *parts)
{
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    const char *colon = strchr(bracket ? bracket : text, ':');
    if (colon && strchr(colon + 1, ':'))
        colon = NULL;
    const char *first = bracket ? text + 1 : text;
    const char *end = bracket ? bracket : colon ? colon : text + strlen(text);
    *parts = (host_and_port){.has_port = colon != NULL};
    if ((size_t)(end - first) >= sizeof parts->host || (colon && !is_port(colon + 1)) ||
        (bracket ? bracket[1] && bracket + 1 != colon : text[0] == '['))
        return false;
    memcpy(parts->host, first, (size_t)(end - first));
    parts->port = colon ? (uint16_t)strtoul(colon + 1, NULL, 10) : 0;
    bool is_port_alone = strlen(parts->host) <= strlen("65535") && is_port(parts->host);
    return !is_port_alone;
}
