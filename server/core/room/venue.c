#include "server/core/room/venue.h"

#include <stdio.h>

#include "server/core/base/memory.h"

venue *venue_create(void)
{
    venue *place = memory_zeroed(sizeof *place);
    TAILQ_INIT(&place->copies);
    return place;
}

void venue_free(venue *place)
{
    for (size_t i = 0; i < place->grid_count; i++)
        settings_words_free(&place->grids[i].choice.names);
    free(place->grids);
    free(place);
}

void venue_label(const venue *place, uint32_t copy, char label[ROOM_LABEL_SIZE])
{
    snprintf(label, ROOM_LABEL_SIZE, copy > 1 ? "%s#%u" : "%s", place->name, copy);
}

void venue_add_copy(venue *place, league_room *room)
{
    league_room *later;
    TAILQ_FOREACH (later, &place->copies, in_venue)
        if (later->copy > room->copy)
            break;
    if (later)
        TAILQ_INSERT_BEFORE(later, room, in_venue);
    else
        TAILQ_INSERT_TAIL(&place->copies, room, in_venue);
}

league_room *venue_find_copy(const venue *place, uint32_t copy)
{
    league_room *room;
    TAILQ_FOREACH (room, &place->copies, in_venue)
        if (room->copy == copy)
            break;
    return room;
}

calendar_round venue_next_round(const venue *place, const league_shared *shared)
{
    return calendar_next_round(&place->calendar, place->rules, place->calendar.turn, shared);
}

void venue_take_decision(venue *place, const answer_decision *decision)
{
    if (decision->kind == DECISION_REOPEN && TAILQ_EMPTY(&place->copies))
        calendar_note_result(&place->calendar, decision->round_id);
}

bool venue_take_grid(venue *place, uint32_t copy, grid_choice *choice)
{
    for (size_t i = 0; i < place->grid_count; i++)
        if (place->grids[i].copy == copy) {
            *choice = place->grids[i].choice;
            place->grids[i] = place->grids[--place->grid_count];
            return true;
        }
    return false;
}

void venue_choose_grid(venue *place, uint32_t copy, grid_choice choice)
{
    grid_choice earlier;
    if (venue_take_grid(place, copy, &earlier))
        settings_words_free(&earlier.names);
    *MEMORY_APPEND(place->grids, place->grid_count) = (struct venue_grid){copy, choice};
}
