#include "server/core/room/parts/grid.h"

/* From the front of the grid to the back. */
typedef enum { NAMED, ON_LAST_GRID, CLASSIFIED, UNCLASSIFIED, PERSON, BOT } grid_group;

static uint64_t rank_in(grid_group group, uint64_t place)
{
    return (uint64_t)group << 32 | place;
}

static uint64_t rank_by_result(const room_roster *roster, const timing_result *before,
                               uint32_t seat, settings_grid order)
{
    const roster_seat *held = &roster->seats[seat];
    if (before && before->sheet.seats & SEAT_BIT(seat) &&
        before->book.arrivals[seat] == held->arrival) {
        const classify_place *place = &before->sheet.places[seat];
        if (before->book.is_abandoned)
            return rank_in(ON_LAST_GRID, before->sheet.raced[seat].grid);
        if (place->classified)
            return rank_in(CLASSIFIED, order == SETTINGS_GRID_REVERSED
                                           ? FIELD_SEATS - place->position
                                           : place->position);
        if (place->total_ms)
            return rank_in(UNCLASSIFIED, place->position);
    }
    return rank_in(held->driver.is_bot ? BOT : PERSON, held->arrival);
}

void grid_deal(const room_roster *roster, const timing_result *before, const grid_choice *choice,
               settings_grid order, bool again, uint32_t places[FIELD_SEATS])
{
    uint64_t ranks[FIELD_SEATS] = {0};
    FOR_EACH_SEAT (seat, roster->taken) {
        const roster_seat *held = &roster->seats[seat];
        ranks[seat] =
            again && held->grid && !choice->has_order
                ? rank_in(ON_LAST_GRID, held->grid)
                : rank_by_result(roster, before, seat, choice->has_order ? choice->order : order);
        for (size_t i = 0; i < choice->names.count; i++)
            if (name_equal(choice->names.items[i], held->driver.name))
                ranks[seat] = rank_in(NAMED, i);
        /* Each class starts together, the fastest in front. */
        ranks[seat] |= (uint64_t)(CAR_KINDS - car_specs[held->kind].speed_class) << 48;
    }
    FOR_EACH_SEAT (seat, roster->taken) {
        places[seat] = 1;
        FOR_EACH_SEAT (other, roster->taken)
            places[seat] +=
                ranks[other] < ranks[seat] || (ranks[other] == ranks[seat] && other < seat);
    }
}
