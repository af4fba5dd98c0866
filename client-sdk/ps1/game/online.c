/* From the cable to a seat in a room. */
#include <string.h>

#include "client-sdk/ps1/game/game.h"
#include "client-sdk/ps1/game/text.h"

#define WIDE (MENU_RIGHT - MENU_LEFT)
#define ASK_FOR_ROOMS_EVERY_US 3000000

void online_begin(game *self)
{
    chicane_client_init(self->client_memory.bytes, self->client_memory.count,
                        &(chicane_client_config){.reconnects = true}, &self->client);
    chicane_cable_redial(self->cable);
    self->request.asked_us = self->now_us - ASK_FOR_ROOMS_EVERY_US;
    self->screen = screen_rooms;
}

void online_end(game *self)
{
    chicane_client_disconnect(self->client);
    chicane_cable_send(self->cable, self->client);
    chicane_cable_redial(self->cable);
    self->client = NULL;
    self->screen = screen_home;
}

static void stop_playing(game *self, game_screen *next)
{
    if (self->playing)
        game_show(self, chicane_practice_race(self->practice), false);
    self->screen = next;
}

void online_leave_room(game *self)
{
    chicane_client_leave_room(self->client);
    stop_playing(self, screen_rooms);
}

void online_take_event(game *self, const chicane_event *event)
{
    bool ended = event->type == CHICANE_EVENT_DISCONNECTED &&
                 chicane_client_state(self->client) == CHICANE_DISCONNECTED;
    if (event->type == CHICANE_EVENT_REFUSED || ended)
        stop_playing(self, screen_refused);
}

/* Says what is missing and returns true, unless the server is being heard. */
static bool show_link_trouble(game *self)
{
    menu *list = &self->menu;
    const chicane_cable_status *cable = chicane_cable_report(self->cable);
    if (cable->state == CHICANE_CABLE_SILENT) {
        menu_begin(list, "No cable", WIDE);
        menu_paragraph(list, CHICANE_WHITE, "Join the serial port to a computer, and run there:");
        menu_paragraph(list, CHICANE_YELLOW, "chicane-bridge /dev/ttyUSB0 SERVER");
        menu_paragraph(list, CHICANE_GREY, TEXT("Listening at %u baud", cable->baud));
    } else if (cable->state == CHICANE_CABLE_FAILED) {
        menu_begin(list, "No server", WIDE);
        menu_paragraph(list, CHICANE_YELLOW,
                       TEXT("%s: %s", cable->server, chicane_reason_text(cable->reason)));
        menu_paragraph(list, CHICANE_WHITE, refusal_advice(cable->reason));
    } else if (chicane_client_state(self->client) == CHICANE_CONNECTING) {
        menu_begin(list, "Connecting", WIDE);
        menu_paragraph(list, CHICANE_WHITE, TEXT("Calling %s as %s", cable->server, cable->driver));
    } else {
        return false;
    }
    menu_busy(list, self->now_us);
    if (menu_button(list, PAD_CIRCLE, "Back")) {
        online_end(self);
    } else if (menu_button(list, PAD_TRIANGLE, "Practise offline")) {
        online_end(self);
        self->screen = screen_practice;
    }
    return true;
}

static void screen_joining(game *self)
{
    if (show_link_trouble(self))
        return;
    menu_begin(&self->menu, "Joining", WIDE);
    menu_paragraph(&self->menu, CHICANE_WHITE,
                   TEXT("Fetching the circuit of %s", self->request.room));
    menu_busy(&self->menu, self->now_us);
    menu_status(&self->menu, CHICANE_GREY,
                TEXT("%u%s", chicane_client_download_percent(self->client), "%"));
    if (menu_button(&self->menu, PAD_CIRCLE, "Back"))
        online_leave_room(self);
    else if (chicane_client_state(self->client) == CHICANE_IN_ROOM)
        game_show(self, chicane_client_race(self->client), true);
}

static const char *unless_empty(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

void online_join(game *self)
{
    const chicane_cable_status *cable = chicane_cable_report(self->cable);
    const game_request *request = &self->request;
    chicane_race_set_wings(chicane_client_race(self->client), self->settings.front_wing,
                           self->settings.rear_wing);
    driving_choose_car(self, chicane_client_race(self->client));
    chicane_race_set_livery(chicane_client_race(self->client), self->settings.colour,
                            self->settings.number);
    chicane_client_join(self->client, &(chicane_join){.name = cable->driver,
                                                      .room = request->room,
                                                      .password = unless_empty(request->password),
                                                      .enrol_code = unless_empty(request->code),
                                                      .spectate = request->spectate,
                                                      .bytes_per_s = cable->bytes_per_s});
    self->request.asked_us = self->now_us;
    self->screen = screen_joining;
}

static void screen_garage(game *self)
{
    menu *list = &self->menu;
    menu_begin(list, "Garage", 200);
    bool drive = menu_row(list, "Drive", self->request.room);
    driving_list_wings(self);
    bool watch = menu_row(list, "Only watch", NULL);
    if (menu_row(list, "Enrolment code", self->request.code)) {
        self->request.typing = self->request.code;
        self->screen = screen_keyboard;
    }
    driving_list_car(self);
    driving_list_livery(self);
    menu_paragraph(list, CHICANE_GREY, "More wing: more grip, less speed.");
    menu_hint(list, PAD_CROSS, "Choose");
    self->request.spectate = watch;
    if (drive || watch)
        online_join(self);
    else if (menu_button(list, PAD_CIRCLE, "Back"))
        self->screen = screen_rooms;
}

void screen_rooms(game *self)
{
    if (show_link_trouble(self))
        return;
    if (self->now_us - self->request.asked_us >= ASK_FOR_ROOMS_EVERY_US) {
        chicane_client_request_rooms(self->client);
        self->request.asked_us = self->now_us;
    }
    menu *list = &self->menu;
    unsigned count;
    const chicane_room *rooms = chicane_client_rooms(self->client, &count), *selected = NULL;
    menu_begin(list, count > 0 ? "Rooms" : "Connecting", WIDE);
    for (const chicane_room *room = rooms; room < rooms + count; room++) {
        if (menu_row(list, room->name,
                     room->track[0] ? TEXT("%s   %u/%u", room->track, room->drivers, room->seats)
                                    : "private")) {
            memcpy(self->request.room, room->name, sizeof room->name);
            self->screen = screen_garage;
        }
        selected = menu_on_row(list) ? room : selected;
    }
    if (selected)
        menu_paragraph(list, CHICANE_GREY,
                       TEXT("%s, %s%s", selected->races ? "Race weekends" : "Hot laps",
                            selected->contact ? "with contact" : "no contact",
                            selected->locked ? ", locked" : ""));
    else
        menu_busy(list, self->now_us);
    menu_hint(list, PAD_CROSS, "Join");
    bool back = menu_button(list, PAD_CIRCLE, "Back");
    menu_status(list, CHICANE_GREY, chicane_client_server_name(self->client));
    if (back)
        online_end(self);
}
