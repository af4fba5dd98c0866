/* The order in which cars line up. */
#ifndef SERVER_CORE_ROOM_PARTS_GRID_H
#define SERVER_CORE_ROOM_PARTS_GRID_H

#include "server/core/room/parts/timing.h"

/* What an admin has asked for with the `grid` command. All zeros is nothing. */
typedef struct {
    settings_words names; /* These come first. */
    bool has_order;       /* In place of the room's own. */
    settings_grid order;
} grid_choice;

/* Fills in each taken seat's place, from 1. `before` may be NULL. With `again`, the cars that were
 * on the last grid keep their order; otherwise each drops by its seat's grid_drop. */
void grid_deal(const room_roster *roster, const timing_result *before, const grid_choice *choice,
               settings_grid order, bool again, uint32_t places[FIELD_SEATS]);

#endif
