/* The games that the site hands out: the one that runs in a browser, and the Windows installer. */
#ifndef SERVER_WEB_GAMES_H
#define SERVER_WEB_GAMES_H

#include "server/web/visit.h"

/* For every page: `can_play` and `can_download`, which say what has been built, and the `address`
 * to give to a game, which is missing if it is not known. */
json_t *games_describe(const web_visit *visit, const site_live *live);
/* The host by which the visitor came, if it is known. */
bool games_find_host(const web_visit *visit, host_and_port *site);

#endif
