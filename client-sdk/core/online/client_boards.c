#include "client-sdk/core/online/client.h"
#include "client-sdk/core/words.h"

#include <string.h>

static void copy_board_row(const Chicane__Board__Row *sent, chicane_board_row *row)
{
    *row = (chicane_board_row){.lap_id = sent->lap_id,
                               .rank = sent->rank,
                               .lap_ms = sent->lap_ms,
                               .autopilot = sent->pilot};
    for (size_t i = 0; i < sent->n_sector_ms && i < CHICANE_SECTORS; i++)
        row->sector_ms[i] = sent->sector_ms[i];
    WORDS_COPY(row->driver, sent->driver);
}

void client_take_board(chicane_client *client, const Chicane__Board *sent)
{
    chicane_board *board = &client->board;
    memset(board, 0, sizeof *board);
    board->busy = sent->busy;
    board->drivers = sent->board_size;
    WORDS_COPY(board->track, sent->track);
    for (size_t i = 0; i < sent->n_rows && i < CHICANE_MAX_BOARD_ROWS; i++)
        copy_board_row(sent->rows[i], &board->rows[board->row_count++]);
    if (sent->own)
        copy_board_row(sent->own, &board->own);
    events_say(&client->race.events, CHICANE_EVENT_BOARD, 0, NULL);
}

void client_take_ghost(chicane_client *client, const Chicane__Ghost *sent)
{
    chicane_race *race = &client->race;
    if (!client->ghost_awaited)
        return;
    chicane_client_dismiss_ghost(client);
    if (race->track && sent->proof.len > 0 && sent->proof.len <= client->ghost_memory.bytes) {
        memcpy(client->ghost_memory.at, sent->proof.data, sent->proof.len);
        race->has_ghost = ghost_load(&client->lap_ghost, &race->track->road,
                                     client->ghost_memory.at, sent->proof.len);
        race->ghost_kind = client->lap_ghost.start.racer.car.setup.kind;
    }
    if (!race->has_ghost) {
        events_say(&race->events, CHICANE_EVENT_GHOST, 0, NULL);
        return;
    }
    race->times.rival = &client->lap_ghost.trace;
    chicane_standing *row = &race->standings[CHICANE_GHOST];
    *row = (chicane_standing){.car = CHICANE_GHOST, .best_lap_ms = sent->lap_ms};
    WORDS_COPY(row->name, sent->driver);
    chicane_event event = race_car_event(race, CHICANE_EVENT_GHOST, CHICANE_GHOST, 0, sent->lap_ms);
    event.lap_id = sent->lap_id;
    events_push(&race->events, &event);
}

void client_miss_event(chicane_client *client)
{
    client_take_ghost(client, &(Chicane__Ghost)CHICANE__GHOST__INIT);
}
