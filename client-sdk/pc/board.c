/* The screen of a server's leaderboard. */
#include "client-sdk/pc/game.h"

static void board_row(game *self, const chicane_board_row *row)
{
    char label[64], time[CHICANE_TIME_BYTES], detail[96];
    const uint32_t *sectors = row->sector_ms;
    SDL_snprintf(label, sizeof label, "%u  %s%s", (unsigned)row->rank, row->driver,
                 row->autopilot ? " (pilot)" : "");
    chicane_format_time(row->lap_ms, time);
    SDL_snprintf(detail, sizeof detail, "%.1f  %.1f  %.1f   %s", sectors[0] / 1000.0,
                 sectors[1] / 1000.0, sectors[2] / 1000.0, time);
    if (menu_button(&self->list, label, detail)) {
        chicane_client_request_ghost(source_client(&self->playing), row->lap_id);
        game_show(self, SCREEN_RACE);
    }
    menu_hint(&self->list, self->list.by_touch
                               ? "Tap a lap to race its ghost."
                               : "Enter races this lap's ghost. Left and right turn the page.");
}

void screen_board(game *self)
{
    lobby *online = &self->online;
    menu *list = &self->list;
    chicane_client *client = source_client(&self->playing);
    const chicane_board *board = chicane_client_board(client);
    menu_begin(list, "LEADERBOARD");
    chicane_session session;
    chicane_race_session(self->playing.race, &session);
    char heading[160];
    SDL_snprintf(heading, sizeof heading, board->own.rank ? "%s: you are number %u" : "%s",
                 session.track, (unsigned)board->own.rank);
    menu_note(list, CHICANE_GREY, heading);
    for (unsigned i = 0; i < board->row_count; i++)
        board_row(self, &board->rows[i]);
    if (board->row_count == 0)
        menu_note(list, CHICANE_WHITE, board->busy ? "The server is busy." : "No times here yet.");
    uint32_t rank = online->first_rank;
    if (rank > CHICANE_BOARD_ROWS &&
        (menu_button(list, "Previous page", NULL) || list->command.verb == MENU_LESS))
        rank -= CHICANE_BOARD_ROWS;
    if (board->row_count == CHICANE_BOARD_ROWS &&
        (menu_button(list, "Next page", NULL) || list->command.verb == MENU_MORE))
        rank = online->first_rank + CHICANE_BOARD_ROWS;
    if (rank != online->first_rank)
        list->selected = 0;
    if (rank != online->first_rank || (board->busy && lobby_time_to_ask(self))) {
        online->first_rank = rank;
        chicane_client_request_board(client, rank);
    }
    menu_end(list);
    game_back_to(self, SCREEN_PAUSE);
}
