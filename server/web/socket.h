/* Upgrades a request for the game's WebSocket, and hands the connection to the gateway. */
#ifndef SERVER_WEB_SOCKET_H
#define SERVER_WEB_SOCKET_H

#include <microhttpd.h>

#include "server/gateway/gateway.h"
#include "server/web/site.h"

#define SOCKET_PATH "/play/socket"

typedef struct {
    gateway *browsers;
    league_address visitor;
    uint16_t port;
    bool is_handed_over;
} socket_arrival;

/* It fills in `arrival`, which must last as long as the connection. */
enum MHD_Result socket_upgrade(gateway *browsers, web_site *site, struct MHD_Connection *connection,
                               socket_arrival *arrival);

#endif
