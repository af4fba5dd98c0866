/* A course's corners, numbered from the line, and the time that one lap loses to another in each.
 */
#ifndef SERVER_WEB_CORNERS_H
#define SERVER_WEB_CORNERS_H

#include "server/web/trace.h"

/* For templates/lap.html. With two laps, the corners' "loss_ms" add up to the gap between them. */
json_t *corners_of(const trace_pair *pair);

#endif
