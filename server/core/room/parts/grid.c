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
            return rank_in(CLASSIFIED, place->class_position <= order.reversed
                                           ? order.reversed + 1 - place->class_position
                                           : place->class_position);
        if (place->total_ms)
            return rank_in(UNCLASSIFIED, place->position);
    }
    return rank_in(held->driver.is_bot ? BOT : PERSON, held->arrival);
}

/* A car that drops takes the place that many back, or the first free one after it, or else is at
 * the back. The others close up in their order. */
static void drop_places(const room_roster *roster, uint32_t places[FIELD_SEATS])
{
    uint32_t wanted[FIELD_SEATS] = {0}, unplaced = roster->taken, dropped[FIELD_SEATS] = {0};
    FOR_EACH_SEAT (seat, roster->taken)
        wanted[seat] = places[seat] + roster->seats[seat].grid_drop;
    for (uint32_t place = 1; unplaced; place++) {
        uint64_t least = UINT64_MAX;
        uint32_t next = 0;
        FOR_EACH_SEAT (seat, unplaced) {
            /* Each place goes first to a car that has dropped far enough, then to one with no drop,
             * and last to the car with the least of its drop left to serve. */
            uint64_t group = !roster->seats[seat].grid_drop ? 1 : wanted[seat] <= place ? 0 : 2;
            uint64_t rank = group << 48 | (uint64_t)wanted[seat] << 8 | places[seat];
            if (rank < least) {
                least = rank;
                next = seat;
            }
        }
        dropped[next] = place;
        unplaced &= ~SEAT_BIT(next);
    }
    FOR_EACH_SEAT (seat, roster->taken)
        places[seat] = dropped[seat];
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
    if (!again || choice->has_order)
        drop_places(roster, places);
}
