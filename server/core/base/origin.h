/* The Origin header, in which a browser names the site of the page that makes a request. */
#ifndef SERVER_CORE_BASE_ORIGIN_H
#define SERVER_CORE_BASE_ORIGIN_H

#include "host/host_and_port.h"

/* SCHEME://HOST[:PORT] */
bool origin_split(const char *origin, host_and_port *page);

typedef enum { ORIGIN_OTHER_HOST, ORIGIN_OTHER_PORT, ORIGIN_SAME } origin_likeness;
/* With the Host header, which may be NULL. Proxies often leave the port out of that, and then any
 * port is the same. */
origin_likeness origin_compare(const char *origin, const char *host);

#endif
