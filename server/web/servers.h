/* The fleet's servers, as one visitor can reach them. */
#ifndef SERVER_WEB_SERVERS_H
#define SERVER_WEB_SERVERS_H

#include "server/web/visit.h"

/* Sets "elsewhere" in the page to the other servers' busiest rooms, if they have drivers. */
void servers_add_busy_rooms(web_visit *visit, json_t *page);

#endif
