/* The layouts in a drawing, each with any reason to doubt it. */
#ifndef SERVER_IMPORT_NETWORK_CANDIDATES_H
#define SERVER_IMPORT_NETWORK_CANDIDATES_H

#include "server/import/network/layout.h"

/* Returns false, with a complaint, if the drawing is past a limit. */
bool candidates_find(const drawing *map, layouts *found);

/* The one layout that has neither a doubt nor a rival, or NULL. */
layout *candidates_sure_one(const layouts *found);

#endif
