/* What those outside a private room can learn of it. */
#include <stdio.h>

#include "server/core/league/view.h"
#include "server/store/read/listing.h"
#include "tests/unit/league/rig.h"

#define ROOM(name, more) "[room " name "]\ntracks = club\ncontact = off\n" more "\n"
#define LOCKED(name, more) ROOM(name, "password = x\n" more)

static rig_driver *lap_in(rig *self, const char *name, const char *room, unsigned skill)
{
    rig_driver *driver = rig_connect(self, name);
    driver->skill = skill;
    rig_ask(driver,
            (Chicane__Join){
                .name = (char *)name, .room = (char *)room, .password = "x", .pilot = true});
    RIG_UNTIL(self, 120, driver->saved.lap_id);
    return driver;
}

static void add_word(rig *self, const char *word)
{
    size_t used = strlen(self->text);
    snprintf(self->text + used, sizeof self->text - used, "%s%s", used ? " " : "", word);
}

static const char *board_for(rig_driver *asker)
{
    Chicane__BoardQuery query = CHICANE__BOARD_QUERY__INIT;
    rig_request(asker, RIG_REQUEST(BOARD, board, &query));
    rig_step(asker->owner);
    const Chicane__Board *board = asker->answer->board;
    ck_assert_uint_eq(board->board_size, board->n_rows);
    asker->owner->text[0] = '\0';
    for (size_t i = 0; i < board->n_rows; i++)
        add_word(asker->owner, board->rows[i]->driver);
    return asker->owner->text;
}

static const char *ghost_for(rig_driver *asker, uint64_t lap_id)
{
    Chicane__GhostQuery query = CHICANE__GHOST_QUERY__INIT;
    query.lap_id = lap_id;
    rig_request(asker, RIG_REQUEST(GHOST, ghost, &query));
    rig_step(asker->owner);
    return asker->answer->ghost->driver;
}

static const char *published(rig *self, listing_kind kind, listing_filter filter)
{
    rig_sql(self, "select 1 where 0");
    filter.public_only = true;
    json_t *rows = listing_rows(self->db, kind, &filter);
    ck_assert_msg(rows, "%s", store_why(self->db));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *driver = json_string_value(json_object_get(json_array_get(rows, i), "driver"));
        if (!strstr(self->text, driver))
            add_word(self, driver);
    }
    json_decref(rows);
    return self->text;
}

START_TEST(a_private_rooms_laps_and_ghosts_are_only_for_those_in_it)
{
    rig *self = rig_open(ROOM("open", "") LOCKED("ours", "") LOCKED("theirs", ""));
    rig_driver *red = lap_in(self, "red", "ours", 100);
    rig_driver *green = lap_in(self, "green", "theirs", 70);
    rig_driver *blue = lap_in(self, "blue", "open", 40);
    ck_assert(blue->saved.rank == 1 && blue->saved.board_size == 1 && blue->saved.record);
    ck_assert_str_eq(board_for(blue), "blue");
    ck_assert_str_eq(board_for(red), "red blue");
    ck_assert_str_eq(board_for(green), "green blue");
    ck_assert_str_eq(ghost_for(blue, 0), "blue");
    ck_assert_str_eq(ghost_for(green, 0), "green");
    for (uint64_t lap_id = 1; lap_id <= 5; lap_id++) {
        ck_assert_str_ne(ghost_for(blue, lap_id), "red");
        ck_assert_str_ne(ghost_for(green, lap_id), "red");
    }
    rig_driver *friend = lap_in(self, "amber", "ours", 55);
    ck_assert_str_eq(ghost_for(friend, 1), "red");
    ck_assert_str_eq(board_for(friend), "red amber blue");
    ck_assert_str_eq(rig_sql(self, "select driver from leaderboard"), "red;green;amber;blue");
    rig_close(self);
}
END_TEST

START_TEST(a_ping_and_the_room_list_show_only_a_private_rooms_door)
{
    rig *self = rig_open(ROOM("open", "") LOCKED("ours", ""));
    rig_driver *red =
        rig_ask(rig_connect(self, "red"), (Chicane__Join){.room = "ours", .password = "x"});
    rig_driver *blue = rig_join(self, "blue", "open");
    league_view *view = league_view_take(self->all, LEAGUE_VIEW_LISTING);
    const league_view_room *door = &view->rooms[1];
    ck_assert(view->room_count == 2 && view->members == 1 && view->rooms[0].people == 1);
    ck_assert(door->locked && door->people == 0 && !door->track[0] && !door->session[0]);
    free(view);
    for (int inside = 0; inside <= 1; inside++) {
        rig_driver *asker = inside ? red : blue;
        rig_request(asker, RIG_REQUEST(LIST_ROOMS, list_rooms, RIG_NOTHING));
        const Chicane__RoomList__Room *listed = asker->answer->rooms->rooms[1];
        ck_assert(listed->password && listed->drivers == (uint32_t)inside);
        ck_assert_str_eq(listed->track, inside ? "club" : "");
    }
    rig_close(self);
}
END_TEST

START_TEST(a_rooms_private_past_is_published_only_by_saying_so)
{
    rig *self = rig_open_lasting(LOCKED("Été", ""), RIG_UNIX_S);
    rig_drop(lap_in(self, "red", "", 100), true);
    rig_reload(self, ROOM("été", ""));
    ck_assert_str_eq(published(self, LISTING_LAPS, (listing_filter){0}), "");
    rig_restart(self, ROOM("été", ""), false, 0);
    rig_driver *blue = lap_in(self, "blue", "", 40);
    ck_assert_str_eq(board_for(blue), "blue");
    ck_assert_str_eq(ghost_for(blue, 1), "");
    ck_assert_str_eq(published(self, LISTING_LAPS, (listing_filter){.room = "ÉTÉ"}), "blue");
    ck_assert_int_eq(store_visit_laps(self->db, 1, true, NULL, NULL), STORE_MISSING);

    rig_reload(self, LOCKED("été", ""));
    ck_assert_str_eq(published(self, LISTING_LEADERBOARD, (listing_filter){0}), "");
    ck_assert_str_eq(board_for(blue), "red blue");
    rig_reload(self, ROOM("été", "public = on"));
    ck_assert_str_eq(published(self, LISTING_LEADERBOARD, (listing_filter){0}), "red blue");
    rig_close(self);
}
END_TEST

START_TEST(an_event_with_a_public_room_shows_its_public_laps_under_any_spelling)
{
    rig *self = rig_open(ROOM("open", "event = Été") LOCKED("ours", "event = été") "[event Été]");
    const listing_filter event = {.event = "éTÉ", .public_only = true};
    ck_assert(listing_has_rows(self->db, LISTING_BOARDS, event));
    lap_in(self, "red", "ours", 100);
    lap_in(self, "blue", "open", 40);
    ck_assert_str_eq(published(self, LISTING_LEADERBOARD, event), "blue");
    rig_reload(self, ROOM("open", "") LOCKED("ours", "event = été") "[event été]");
    ck_assert_str_eq(published(self, LISTING_LEADERBOARD, event), "blue");
    ck_assert_str_eq(rig_sql(self, "select event from boards where event <> ''"), "Été");
    rig_close(self);
}
END_TEST

SUITE(privacy, a_private_rooms_laps_and_ghosts_are_only_for_those_in_it,
      a_ping_and_the_room_list_show_only_a_private_rooms_door,
      a_rooms_private_past_is_published_only_by_saying_so,
      an_event_with_a_public_room_shows_its_public_laps_under_any_spelling)
