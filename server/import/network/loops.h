/* Lists the closed routes through a network that a car could drive. */
#ifndef SERVER_IMPORT_NETWORK_LOOPS_H
#define SERVER_IMPORT_NETWORK_LOOPS_H

#include "server/import/network/junctions.h"

#define LOOPS_MOST 1000

/* Keeps to the racing directions, unless no route does. False if there are too many to list. */
bool loops_find(const drawing *map, const network *roads, layouts *found);

#endif
