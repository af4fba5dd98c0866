/* Judges a request to open the game's WebSocket, and works out whose it really is. */
#ifndef SERVER_GATEWAY_UPGRADE_H
#define SERVER_GATEWAY_UPGRADE_H

#include "server/core/settings.h"

enum { UPGRADE_ACCEPT_SIZE = 29 };

/* The headers' values, each NULL if it is missing. Of a repeated header, the last. */
typedef struct {
    const char *upgrade, *version, *key, *origin, *host, *forwarded_for;
    bool is_page_of_fleet; /* Its origin is the site of a server in the fleet. */
    league_address caller; /* The other end of the TCP connection. */
} upgrade_request;

typedef struct {
    unsigned status;       /* Of HTTP: 101 if it is granted. */
    const char *complaint; /* Otherwise a sentence that says why not. */
    char accept[UPGRADE_ACCEPT_SIZE];
    league_address visitor;
    bool is_forwarding_ignored; /* The caller named another address, and is not trusted. */
} upgrade_answer;

upgrade_answer upgrade_judge(const upgrade_request *request, const settings_proxies *trusted);

#endif
