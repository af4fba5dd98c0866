/* Servers' addresses as people write them. */
#ifndef CLIENT_SDK_UDP_ADDRESS_H
#define CLIENT_SDK_UDP_ADDRESS_H

#include "host/network.h"

#define ADDRESS_MAX_FOUND 8
#define ADDRESS_LABEL_BYTES 272

typedef struct {
    char label[ADDRESS_LABEL_BYTES]; /* "host:port", as the user named it. */
    host_address found[ADDRESS_MAX_FOUND];
    unsigned count;
} address_list;

/* Looks up "host", "host:port", "::1" or "[::1]:port". */
bool address_resolve(const host_socket *from, const char *text, address_list *list, char *why,
                     size_t why_bytes);
/* In the form that address_resolve reads. */
void address_describe(const host_address *address, char *text, size_t text_bytes);
/* The address of `host`, or with NULL of the host in `known`. Empty if it cannot be one. */
void address_beside(const char *known, const char *host, uint32_t port, char *text,
                    size_t text_bytes);

#endif
