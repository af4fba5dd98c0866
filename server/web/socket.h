/* Upgrades a request for the game's WebSocket, and hands the connection to the gateway. */
#ifndef SERVER_WEB_SOCKET_H
#define SERVER_WEB_SOCKET_H

#include <microhttpd.h>

#include "server/gateway/gateway.h"

#define SOCKET_PATH "/play/socket"

enum MHD_Result socket_upgrade(gateway *browsers, struct MHD_Connection *connection);

#endif
