/* The feed of events, and how they read in Discord. */
#include "server/store/feed/feed.h"
#include "server/push/discord.h"
#include "tests/unit/store/fixture.h"

static bool note_event(void *context, const feed_event *event)
{
    json_t *data = json_loads(event->json, 0, NULL);
    ck_assert_int_eq(json_integer_value(json_object_get(data, "id")), event->id);
    ck_assert_str_eq(json_string_value(json_object_get(data, "type")), feed_type_name(event->type));
    char *notes = context;
    snprintf(notes + strlen(notes), 64, "%s:%s ", feed_type_name(event->type),
             json_string_value(json_object_get(data, "driver")));
    json_decref(data);
    return true;
}

static const char *told_after(int64_t *place, unsigned types)
{
    static char notes[1024];
    notes[0] = '\0';
    ck_assert(feed_read(db, place, types, note_event, notes));
    return notes;
}

START_TEST(a_lap_is_told_once_and_a_record_only_when_it_is_one)
{
    open_in_memory();
    int64_t place = 0;
    record first = lap_by("red", 30000);
    save(first);
    save(first);
    save(lap_by("blue", 31000));
    ck_assert_str_eq(told_after(&place, FEED_EVERY_TYPE), "lap:red record:red lap:blue ");
    ck_assert_str_eq(told_after(&place, FEED_EVERY_TYPE), "");
    save(lap_by("blue", 29000));
    ck_assert_str_eq(told_after(&place, 1 << FEED_RECORD), "record:blue ");
}
END_TEST

START_TEST(a_private_room_is_left_out_and_so_is_the_past_of_one_made_private)
{
    open_in_memory();
    record hidden = lap_by("secret", 20000);
    hidden.lap.room = (record_room){.name = "team", .is_private = true};
    save(hidden);
    command("void 1");
    command("unvoid 1");
    save(lap_by("red", 30000));
    ck_assert_str_eq(told_after(&(int64_t){0}, FEED_EVERY_TYPE), "lap:red record:red ");
    must_apply(&(record){.kind = RECORD_ROOM, .room = {.name = "hotlap", .is_private = true}});
    ck_assert_str_eq(told_after(&(int64_t){0}, FEED_EVERY_TYPE), "");
}
END_TEST

START_TEST(a_decision_is_told_without_the_stewards_note)
{
    open_in_memory();
    save(lap_by("red", 30000));
    command("void 1 cut the chicane // watch him");
    assert_rows("SELECT data ->> 'action', data ->> 'reason', data ->> 'room', "
                "instr(data, 'watch') FROM feed WHERE data ->> 'type' = 'penalty'",
                "void|cut the chicane|hotlap|0");
}
END_TEST

START_TEST(old_laps_make_way_and_leave_other_types_alone)
{
    open_in_memory();
    save(lap_by("red", 30000));
    save(lap_by("red", 31000));
    query("UPDATE feed SET serial = 5000 WHERE serial = 2");
    save(lap_by("red", 32000));
    ck_assert_str_eq(told_after(&(int64_t){0}, FEED_EVERY_TYPE), "record:red lap:red lap:red ");
}
END_TEST

static const char *content_of(feed_type type, const char *json, const char *site_url)
{
    static char content[8192];
    char *text = discord_message(&(feed_event){1, type, json}, site_url);
    assert_contains(text, "\"allowed_mentions\":{\"parse\":[]}");
    json_t *message = json_loads(text, 0, NULL);
    snprintf(content, sizeof content, "%s", json_string_value(json_object_get(message, "content")));
    json_decref(message);
    free(text);
    return content;
}

START_TEST(names_stay_text_in_discord)
{
    ck_assert_str_eq(
        content_of(FEED_RECORD,
                   "{\"driver\":\"@everyone *é* <@1> [a](b.c)\\\\\",\"track\":\"{room}\","
                   "\"room\":\"||r||\",\"lap_ms\":83456,\"valid\":1,\"lap_id\":7,\"event\":null}",
                   "https://example.org/"),
        "New record: **\\@everyone \\*é\\* \\<\\@1\\> \\[a\\]\\(b\\.c\\)\\\\** lapped \\{room\\} "
        "in **1:23.456** in \\|\\|r\\|\\|\nhttps://example.org/lap?id=7");
    ck_assert_str_eq(
        content_of(FEED_INCIDENT,
                   "{\"driver\":\"a\",\"other\":\"b\",\"at_fault\":\"a\",\"room\":\"r\","
                   "\"race_id\":2,\"race_lap\":3,\"kind\":\"contact\","
                   "\"reason\":\"ran into the car ahead\"}",
                   ""),
        "Race 2 in r, lap 3: contact, **a** and **b**. Verdict: a ran into the car ahead");
}
END_TEST

START_TEST(the_longest_result_fits_in_a_discord_message)
{
    json_t *rows = json_array();
    for (int position = 1; position <= RECORD_MAX_ENTRANTS; position++)
        json_array_append_new(rows, json_pack("{si ss ss si si}", "position", position, "driver",
                                              "********************************", "status",
                                              "finished", "gap_ms", 36000000, "points", 65535));
    json_t *result =
        json_pack("{si ss ss so}", "race_id", 1, "track", "oval", "room", "r", "results", rows);
    char *json = json_dumps(result, 0);
    const char *content = content_of(FEED_RESULT, json, "https://example.org/");
    ck_assert_uint_le(strlen(content), 2000);
    assert_contains(content, "\n**10** ");
    assert_contains(content, " more\nhttps://example.org/race?id=1");
    free(json);
    json_decref(result);
}
END_TEST

SUITE(feed, a_lap_is_told_once_and_a_record_only_when_it_is_one,
      a_private_room_is_left_out_and_so_is_the_past_of_one_made_private,
      a_decision_is_told_without_the_stewards_note, old_laps_make_way_and_leave_other_types_alone,
      names_stay_text_in_discord, the_longest_result_fits_in_a_discord_message)
