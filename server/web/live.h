/* The rooms as they are now. */
#ifndef SERVER_WEB_LIVE_H
#define SERVER_WEB_LIVE_H

#include "server/web/visit.h"

/* The first `most` rooms, without their drivers. */
json_t *live_rooms(web_visit *visit, size_t most);

#endif
