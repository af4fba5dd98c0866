/* The rooms as they are now. */
#ifndef SERVER_WEB_LIVE_H
#define SERVER_WEB_LIVE_H

#include "server/web/visit.h"

/* Without their drivers. */
json_t *live_rooms(web_visit *visit);
/* The name of a room whose laps now go to this board, or NULL. */
json_t *live_room_for_board(web_visit *visit, const json_t *board);

#endif
