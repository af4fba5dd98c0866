/* Picks a drawing's lap: the one sure layout, or the one that the user names. */
#ifndef SERVER_IMPORT_NETWORK_CHOICE_H
#define SERVER_IMPORT_NETWORK_CHOICE_H

#include "server/import/network/layout.h"

/* A refusal lists the layouts. */
bool choice_make(const drawing *map, layout *chosen);

#endif
