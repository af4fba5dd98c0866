/* The screens that lead to a server's room. */
#include "client-sdk/pc/game.h"

#define ASK_EVERY_US 2000000U

static void join(game *self)
{
    const lobby *online = &self->online;
    chicane_join request = {.name = self->name,
                            .room = online->room[0] ? online->room : NULL,
                            .password = online->password[0] ? online->password : NULL,
                            .enrol_code = online->enrol_code[0] ? online->enrol_code : NULL,
                            .spectate = online->spectate};
    game_take_race(self);
    game_show(self, SCREEN_CONNECTING);
    chicane_status status = chicane_client_join(source_client(&self->playing), &request);
    if (status != CHICANE_OK) {
        SDL_snprintf(self->why, sizeof self->why, "cannot join: %s", chicane_status_text(status));
        game_fail(self);
    }
}

static void close_finder(lobby *online)
{
    if (online->finder)
        chicane_finder_close(online->finder);
    online->finder = NULL;
}

void lobby_connect(game *self, bool join_at_once)
{
    close_finder(&self->online);
    chicane_udp_config config = {.pipe = {.address = self->online.address,
                                          .name = self->name,
                                          .accept_new_server_key = self->given.accept_new_key}};
    self->given.accept_new_key = false; /* It was meant for that one server. */
    if (!self->in_page)
        scout_send(&self->online.fleet, self->online.address, self->now_us);
    if (!source_connect(&self->playing, &config, self->why, sizeof self->why))
        game_fail(self);
    else if (join_at_once)
        join(self);
    else
        game_show(self, SCREEN_CONNECTING);
}

static void ask_for_ghost(game *self)
{
    chicane_session session;
    chicane_race_session(self->playing.race, &session);
    if (self->chosen.ghost && !self->online.spectate && !session.contact)
        chicane_client_request_ghost(source_client(&self->playing), CHICANE_RECORD_LAP);
    else
        chicane_client_dismiss_ghost(source_client(&self->playing));
}

static void keep_course(game *self)
{
    const source *server = &self->playing;
    chicane_session session;
    chicane_race_session(server->race, &session);
    chicane_course course = {session.track, server->file, server->course_bytes};
    self->course = chicane_race_track(server->race)
                       ? courses_keep(&self->courses, &course, chicane_race_scenery(server->race))
                       : -1;
}

/* Whether another server might do better. */
static bool is_this_servers_lack(chicane_reason reason)
{
    return reason == CHICANE_REASON_SERVER_FULL || reason == CHICANE_REASON_SERVER_BUSY ||
           reason == CHICANE_REASON_SHUTTING_DOWN || reason == CHICANE_REASON_NO_ANSWER ||
           reason == CHICANE_REASON_TIMED_OUT;
}

void lobby_event(game *self, const chicane_event *event)
{
    switch (event->type) {
    case CHICANE_EVENT_JOINED:
        settings_remember_server(&self->chosen, self->online.address);
        self->online.enrol_code[0] = '\0';
        break;
    case CHICANE_EVENT_ROOMS:
        if (self->showing == SCREEN_CONNECTING &&
            chicane_client_state(source_client(&self->playing)) == CHICANE_LOBBY)
            game_show(self, SCREEN_ROOMS);
        break;
    case CHICANE_EVENT_REFUSED:
    case CHICANE_EVENT_DISCONNECTED:
        SDL_strlcpy(self->why,
                    event->text[0] ? event->text : chicane_reason_text((chicane_reason)event->code),
                    sizeof self->why);
        if (event->type == CHICANE_EVENT_REFUSED && self->showing >= SCREEN_RACE)
            chicane_hud_say(&self->hud, CHICANE_RED, event->text);
        else
            game_fail(self);
        if (self->page_has_fleet && is_this_servers_lack((chicane_reason)event->code))
            self->failed = self->quitting = true;
        break;
    case CHICANE_EVENT_RECONNECTING:
        chicane_hud_say(&self->hud, CHICANE_YELLOW, "Lost the server: trying again");
        break;
    case CHICANE_EVENT_TRACK:
        keep_course(self);
        if (self->showing >= SCREEN_RACE)
            ask_for_ghost(self);
        break;
    case CHICANE_EVENT_LAP_SAVED:
        if (event->rank == 1 && event->best)
            ask_for_ghost(self);
        break;
    default:
        break;
    }
}

bool lobby_time_to_ask(game *self)
{
    if (self->now_us - self->online.asked_us < ASK_EVERY_US)
        return false;
    self->online.asked_us = self->now_us;
    return true;
}

static void find_servers(game *self)
{
    lobby *online = &self->online;
    if (!online->finder) {
        online->finder = chicane_finder_open(self->why, sizeof self->why);
        online->server_count = 0;
        online->asked_us = self->now_us - ASK_EVERY_US;
        if (!online->finder)
            return;
    }
    if (lobby_time_to_ask(self))
        chicane_finder_ask_lan(online->finder, 0);
    for (chicane_server_info found; chicane_finder_next(online->finder, 0, &found);) {
        int index = 0;
        while (index < online->server_count &&
               strcmp(online->servers[index].address, found.address) != 0)
            index++;
        if (index == GAME_MAX_SERVERS)
            continue;
        online->servers[index] = found;
        online->server_count = SDL_max(online->server_count, index + 1);
    }
}

void screen_servers(game *self)
{
    lobby *online = &self->online;
    menu *list = &self->list;
    const char *picked = NULL;
    int known = online->server_count;
    find_servers(self);
    /* A server that answers late must not take the cursor from someone who is typing. */
    if (list->command.verb == MENU_TYPE)
        list->selected = online->server_count;
    else if (list->selected > known || (list->selected == known && online->address[0]))
        list->selected = SDL_max(list->selected + online->server_count - known, 0);
    menu_begin(list, "SERVERS");
    menu_note(list, CHICANE_GREY,
              online->server_count ? "ON THIS NETWORK"
              : online->finder     ? "Looking on this network..."
                                   : self->why);
    for (const chicane_server_info *at = online->servers;
         at < online->servers + online->server_count; at++) {
        char detail[64];
        SDL_snprintf(detail, sizeof detail, "%u driving, %u ms", (unsigned)at->players,
                     (unsigned)at->round_trip_us / 1000);
        if (menu_button(list, at->name, at->compatible ? detail : "another version"))
            picked = at->address;
        menu_hint(list, at->address);
    }
    menu_gap(list);
    menu_note(list, CHICANE_GREY, "ANYWHERE");
    if (menu_text(list, "Address", online->address, sizeof online->address))
        picked = online->address[0] ? online->address : "localhost";
    menu_hint(list, "Type a host or host:port, then press Enter.");
    if (online->address[0] && menu_button(list, "Connect", NULL))
        picked = online->address;
    for (int i = 0; i < SETTINGS_RECENT_SERVERS && self->chosen.recent[i][0]; i++) {
        if (menu_button(list, self->chosen.recent[i], NULL))
            picked = self->chosen.recent[i];
        menu_hint(list, "You raced here recently.");
    }
    menu_end(list);
    if (picked) {
        if (picked != online->address)
            SDL_strlcpy(online->address, picked, sizeof online->address);
        online->asked_us = self->now_us - ASK_EVERY_US;
        lobby_connect(self, false);
    } else if (game_back_to(self, SCREEN_MAIN)) {
        close_finder(online);
    }
}

void lobby_enter_room(game *self)
{
    if (self->showing != SCREEN_CONNECTING ||
        chicane_client_state(source_client(&self->playing)) != CHICANE_IN_ROOM)
        return;
    ask_for_ghost(self);
    game_show(self, SCREEN_RACE);
}

void screen_connecting(game *self)
{
    chicane_client *client = source_client(&self->playing);
    chicane_state state = chicane_client_state(client);
    char text[160];
    if (state == CHICANE_JOINING)
        SDL_snprintf(text, sizeof text, "Fetching the circuit: %u%%",
                     chicane_client_download_percent(client));
    else
        SDL_snprintf(text, sizeof text, "Waiting for %s...", self->online.address);
    menu_begin(&self->list, "CONNECTING");
    menu_note(&self->list, CHICANE_WHITE, text);
    self->list.hint = self->list.by_touch ? "" : "Escape gives up.";
    menu_end(&self->list);
    if (self->list.command.verb == MENU_BACK)
        game_leave(self);
    else if (state == CHICANE_LOBBY && lobby_time_to_ask(self))
        chicane_client_request_rooms(client);
    else
        lobby_enter_room(self);
}

/* Both return true on Enter. */
static bool ask_for_code(game *self)
{
    lobby *online = &self->online;
    bool entered =
        menu_text(&self->list, "Enrolment code", online->enrol_code, sizeof online->enrol_code);
    menu_hint(&self->list, "Only if a league's admin has given you one.");
    return entered;
}

static bool ask_for_name(game *self)
{
    bool entered = menu_text(&self->list, "Name", self->name, sizeof self->name);
    if (self->name[0])
        SDL_strlcpy(self->chosen.name, self->name, sizeof self->chosen.name);
    menu_hint(&self->list, "If the name is yours on another machine, import its key under Driver.");
    return entered;
}

void screen_rooms(game *self)
{
    lobby *online = &self->online;
    menu *list = &self->list;
    chicane_client *client = source_client(&self->playing);
    if (lobby_time_to_ask(self))
        chicane_client_request_rooms(client);
    unsigned count;
    const chicane_room *rooms = chicane_client_rooms(client, &count), *picked = NULL;
    bool any_locked = false;
    menu_begin(list, "ROOMS");
    menu_note(list, CHICANE_GREY, chicane_client_server_name(client));
    for (const chicane_room *at = rooms; at < rooms + count; at++) {
        char detail[128];
        SDL_snprintf(detail, sizeof detail, "%s%.16s, %s, %u driving", at->locked ? "* " : "",
                     at->track, chicane_session_kind_text(at->kind), at->drivers);
        if (!at->track[0])
            SDL_snprintf(detail, sizeof detail, "%sprivate", at->locked ? "* " : "");
        if (menu_button(list, at->name, detail))
            picked = at;
        menu_hint(list, at->locked    ? "This room needs a password, or a place on its entry list."
                        : at->contact ? "Cars can touch here."
                                      : "Cars pass through each other here.");
        any_locked |= at->locked;
    }
    menu_gap(list);
    menu_number(list, "Join as", &online->spectate, 0, 1, 1,
                online->spectate ? "Spectator" : "Driver");
    if (any_locked)
        menu_text(list, "Password", online->password, sizeof online->password);
    ask_for_code(self);
    /* Last, so that rows which come late move no other from under the cursor. */
    bool has_left = fleet_rows(self, false);
    menu_end(list);
    if (has_left)
        return;
    if (picked) {
        SDL_strlcpy(online->room, picked->name, sizeof online->room);
        join(self);
    } else if (list->command.verb == MENU_BACK) {
        if (chicane_client_state(client) == CHICANE_IN_ROOM)
            game_show(self, SCREEN_PAUSE);
        else
            game_leave(self);
    }
}

/* The server's answer replaces the text of the screen. */
static void offer_sign_up(game *self)
{
    chicane_client *client = source_client(&self->playing);
    if (!chicane_client_may_sign_up(client))
        return;
    if (menu_button(&self->list, "Sign up", NULL))
        chicane_client_sign_up(client);
    menu_hint(&self->list, "Asks the admins for a place in this championship, under your name.");
}

/* A league's link often leads to this screen, so where it only asks for something, its title does
 * not say "refused". */
static const char *failure_title(chicane_reason reason, bool connected)
{
    switch (reason) {
    case CHICANE_REASON_WRONG_PASSWORD:
        return "PASSWORD";
    case CHICANE_REASON_NAME_TAKEN:
    case CHICANE_REASON_BAD_NAME:
        return "YOUR NAME";
    case CHICANE_REASON_WRONG_CODE:
        return "YOUR CODE";
    case CHICANE_REASON_NOT_ENTERED:
        return "ENTRY LIST";
    default:
        return connected ? "REFUSED" : "NO RACE";
    }
}

void screen_failure(game *self)
{
    menu *list = &self->list;
    chicane_client *client = source_client(&self->playing);
    chicane_reason reason = client ? chicane_client_reason(client) : CHICANE_REASON_NONE;
    bool connected = client && chicane_client_state(client) != CHICANE_DISCONNECTED;
    bool again = false, trust = false, rooms = false, watch = false;
    menu_begin(list, failure_title(reason, connected));
    menu_note(list, CHICANE_YELLOW, self->why);
    menu_gap(list);
    if ((is_this_servers_lack(reason) || reason == CHICANE_REASON_ROOM_FULL) &&
        fleet_rows(self, true)) {
        menu_end(list);
        return;
    }
    if (reason == CHICANE_REASON_NAME_TAKEN || reason == CHICANE_REASON_BAD_NAME) {
        again = ask_for_name(self);
        if (reason == CHICANE_REASON_NAME_TAKEN)
            again |= ask_for_code(self);
    } else if (reason == CHICANE_REASON_WRONG_CODE) {
        again = ask_for_code(self);
        again |= ask_for_name(self); /* The code may be another name's. */
    } else if (reason == CHICANE_REASON_WRONG_PASSWORD) {
        again = menu_text(list, "Password", self->online.password, sizeof self->online.password);
    } else if (connected && reason == CHICANE_REASON_NOT_ENTERED) {
        offer_sign_up(self);
        watch = menu_button(list, "Watch", NULL);
        again = ask_for_code(self);
    }
    bool is_hopeless = reason == CHICANE_REASON_SERVER_KEY_CHANGED ||
                       (connected && reason == CHICANE_REASON_NO_SUCH_ROOM);
    if (!is_hopeless && self->online.address[0])
        again |=
            menu_button(list, reason == CHICANE_REASON_WRONG_PASSWORD ? "Join" : "Try again", NULL);
    if (connected)
        rooms = menu_button(list, "Choose a room", NULL);
    bool leave = menu_button(list, "Main menu", NULL) || list->command.verb == MENU_BACK;
    if (reason == CHICANE_REASON_SERVER_KEY_CHANGED) {
        trust = menu_button(list, "Trust its new key", NULL);
        menu_hint(list, "Only if its admin says that the key has changed: otherwise someone may be "
                        "posing as the server.");
    }
    menu_end(list);
    if (trust) {
        chicane_pipe_accept_server_key(chicane_udp_pipe(self->playing.udp));
        game_show(self, SCREEN_CONNECTING);
    } else if (again && self->name[0]) {
        lobby_connect(self, true);
    } else if (watch) {
        self->online.spectate = true;
        join(self);
    } else if (rooms) {
        game_show(self, SCREEN_ROOMS);
    } else if (leave) {
        game_leave(self);
    }
}
