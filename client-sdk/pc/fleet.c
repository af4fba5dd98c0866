/* The rows and the screen that lead to the other servers of a fleet. */
#include "client-sdk/pc/game.h"

/* A smaller gain is not worth a row. */
#define NEARER_BY_US 10000U

static void describe(const chicane_fleet_server *server, char *detail, size_t detail_bytes)
{
    if (server->state == CHICANE_SERVER_OPEN)
        SDL_snprintf(detail, detail_bytes, "%u driving, %u ms", (unsigned)server->players,
                     (unsigned)(server->round_trip_us + 999) / 1000);
    else
        SDL_strlcpy(detail,
                    server->state == CHICANE_SERVER_DRAINING ? "closing"
                    : server->state == CHICANE_SERVER_SILENT
                        ? "no answer"
                        : chicane_server_state_text(server->state),
                    detail_bytes);
}

static const chicane_fleet_server *servers_of(game *self, unsigned *count)
{
    scout_refresh(&self->online.fleet, self->online.address, self->now_us);
    return scout_servers(&self->online.fleet, count);
}

/* Each server has its own rooms, so they are listed afresh. */
static void move_to(game *self, const chicane_fleet_server *server)
{
    SDL_strlcpy(self->online.address, server->address, sizeof self->online.address);
    self->online.password[0] = '\0';
    lobby_connect(self, false);
}

/* The server to offer in place of this one, or NULL. */
static const chicane_fleet_server *better_server(const chicane_fleet_server *servers,
                                                 unsigned count, bool must_move)
{
    const chicane_fleet_server *here = NULL, *best = NULL;
    for (unsigned i = 0; i < count; i++)
        if (servers[i].was_asked)
            here = &servers[i];
        else if (!best && servers[i].state == CHICANE_SERVER_OPEN)
            best = &servers[i];
    bool is_as_good = best && here && here->state == CHICANE_SERVER_OPEN &&
                      here->round_trip_us < best->round_trip_us + NEARER_BY_US;
    return is_as_good && !must_move ? NULL : best;
}

bool fleet_rows(game *self, bool must_move)
{
    unsigned count;
    const chicane_fleet_server *servers = servers_of(self, &count);
    const chicane_fleet_server *better = better_server(servers, count, must_move);
    char label[CHICANE_TITLE_BYTES + 16], detail[64];
    if (better) {
        SDL_snprintf(label, sizeof label, "Go to %s", better->name);
        describe(better, detail, sizeof detail);
        if (menu_button(&self->list, label, detail)) {
            move_to(self, better);
            return true;
        }
        menu_hint(&self->list, "The nearest server with room. Your name and times go with you.");
    }
    if (count == 0)
        return false;
    SDL_snprintf(detail, sizeof detail, "%u", count);
    bool is_chosen = menu_button(&self->list, "All servers", detail);
    menu_hint(&self->list, "They share their names, boards and championships.");
    if (is_chosen) {
        self->online.before_fleet = self->showing;
        self->selections[SCREEN_FLEET] = 0;
        game_show(self, SCREEN_FLEET);
    }
    return is_chosen;
}

void screen_fleet(game *self)
{
    menu *list = &self->list;
    unsigned count;
    /* It is not measured again here, or the rows would change places under the cursor. */
    const chicane_fleet_server *servers = scout_servers(&self->online.fleet, &count);
    const chicane_fleet_server *picked = NULL;
    menu_begin(list, "ALL SERVERS");
    menu_note(list, CHICANE_GREY, "THE BEST FOR YOU COMES FIRST");
    for (unsigned i = 0; i < count; i++) {
        char detail[64];
        describe(&servers[i], detail, sizeof detail);
        if (menu_button(list, servers[i].name, detail) && servers[i].address[0])
            picked = &servers[i];
        menu_hint(list, servers[i].was_asked ? "You are here." : servers[i].address);
    }
    menu_end(list);
    if (picked && !picked->was_asked)
        move_to(self, picked);
    else if (picked)
        game_show(self, self->online.before_fleet);
    else
        game_back_to(self, self->online.before_fleet);
}
