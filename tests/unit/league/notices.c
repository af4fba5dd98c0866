#include "server/config/config.h"
#include "server/daemon/fleet/notice.h"
#include "server/daemon/fleet/numbered.h"
#include "tests/unit/league/rig.h"

#define ROOMS                                                                                      \
    "[room open]\ntracks = club\ncars = 1\ncopies = 2\n"                                           \
    "[room secret]\ntracks = airfield\npassword = x\n"

static json_t *written_by(rig *self, const char *machine, notice_place game, notice_place pages)
{
    notice_facts facts = {.game = game, .pages = pages, .max_clients = 9};
    snprintf(facts.machine, sizeof facts.machine, "%s", machine);
    facts.view = league_view_take(self->all, LEAGUE_VIEW_LISTING);
    json_t *notice = notice_write(&facts);
    free(facts.view);
    return notice;
}

/* The other is the second of the roll. Takes over both notices. */
static const listed_server *read_pair(json_t *own, json_t *other, int silent_ms, json_t **row)
{
    static fleet_roll roll;
    json_t *members = json_pack("[{ss sb} {ss si so?}]", "name", "own", "is_self", true, "name",
                                "other", "silent_ms", silent_ms, "notice", other);
    json_decref(roll.rows);
    notice_read_all(members, own, &roll);
    json_decref(members);
    json_decref(own);
    *row = json_array_get(roll.rows, 1);
    return &roll.servers[1];
}

START_TEST(a_notice_merges_copies_and_says_nothing_of_a_private_room)
{
    rig *self = rig_open(ROOMS);
    rig_join(self, "red", "open");
    rig_join(self, "blue", "open");
    rig_ask(rig_connect(self, "spy"),
            (Chicane__Join){.name = "spy", .room = "secret", .password = "x"});
    json_t *notice = written_by(self, "a", (notice_place){0}, (notice_place){0});
    char *text = json_dumps(notice, 0);
    ck_assert_msg(!strstr(text, "secret") && !strstr(text, "airfield") &&
                      strstr(text, "\"clients\": 2") && strstr(text, "\"drivers\": 2, \"cars\": 2"),
                  "%s", text);
    free(text);
    json_decref(notice);
    rig_close(self);
}
END_TEST

START_TEST(an_address_is_passed_on_only_to_those_who_can_use_it)
{
    const notice_place any = {"192.0.2.1", 1, REACH_EVERYWHERE},
                       local = {"127.0.0.1", 1, REACH_LOOPBACK},
                       named = {"b.example", 1, REACH_NAMED}, markup = {"b\"><i>", 1, REACH_NAMED};
    const struct {
        const char *machine;
        notice_place own, other;
        const char *host, *site;
        bool shares_host;
    } cases[] = {{"a", any, any, "192.0.2.1", "http://192.0.2.1:1/", true},
                 {"b", any, any, "192.0.2.1", "http://192.0.2.1:1/", false},
                 {"a", local, local, "127.0.0.1", NULL, false},
                 {"a", any, local, "", NULL, false},
                 {"b", local, local, "", NULL, false},
                 {"a", any, named, "b.example", "http://b.example:1/", false},
                 {"b", any, markup, "", NULL, false}};
    rig *self = rig_open(ROOMS);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *row;
        const listed_server *other =
            read_pair(written_by(self, "a", cases[i].own, any),
                      written_by(self, cases[i].machine, cases[i].other, cases[i].other), 0, &row);
        ck_assert_str_eq(other->host, cases[i].host);
        ck_assert_int_eq(other->shares_host, cases[i].shares_host);
        ck_assert_pstr_eq(json_string_value(json_object_get(row, "site")), cases[i].site);
    }
    rig_close(self);
}
END_TEST

START_TEST(a_silent_stopped_or_garbled_member_is_not_open)
{
    rig *self = rig_open(ROOMS);
    const notice_place place = {"b.example", 1, REACH_NAMED};
    json_t *notice = written_by(self, "a", place, place), *row;
    ck_assert_int_eq(read_pair(json_copy(notice), json_copy(notice), 4999, &row)->state,
                     SERVER_OPEN);
    ck_assert_int_eq(read_pair(json_copy(notice), json_copy(notice), 5000, &row)->state,
                     SERVER_SILENT);
    ck_assert_uint_eq(json_array_size(json_object_get(row, "rooms")), 0);
    ck_assert_int_eq(read_pair(json_copy(notice), NULL, 0, &row)->state, SERVER_STOPPED);
    json_t *garbled = json_pack("{si ss s{si} ss}", "state", 7, "rooms", "", "pages", "port", 1,
                                "site_url", "javascript:alert(1)");
    ck_assert_int_eq(read_pair(notice, garbled, 0, &row)->state, SERVER_SILENT);
    ck_assert(json_is_null(json_object_get(row, "site")));
    rig_close(self);
}
END_TEST

static settings *as_member(const char *ini, uint32_t number, char why[256])
{
    settings *read = config_parse(ini, strlen(ini), NULL, &(settings_words){0}, why, 256);
    ck_assert_msg(read, "%s", why);
    if (numbered_adapt_settings(read, number, why, 256))
        return read;
    settings_release(read);
    return NULL;
}

START_TEST(a_numbered_member_has_its_own_name_and_ports_and_runs_no_round)
{
    char why[256];
    settings *read = as_member("[server]\nname = Oslo\nfleet = host=db\nlisten = [::1]:9000\n"
                               "public_address = a.example:80\nsite_url = https://a.example/r\n"
                               "[room league]\nstart = 2027-01-08 20:00 UTC\n"
                               "sessions = race 1lap\n[room hotlap]\n",
                               3, why);
    ck_assert_str_eq(read->name, "Oslo 3");
    ck_assert_str_eq(read->listen.items[0], "[::1]:9003");
    ck_assert_str_eq(read->http, "127.0.0.1:7453");
    ck_assert_uint_eq(read->public_address.port, 83);
    ck_assert_str_eq(read->site_url, "https://a.example/r/3/");
    ck_assert(read->room_count == 1 && strcmp(read->rooms[0].name, "hotlap") == 0);
    settings_release(read);
    ck_assert(!as_member("", 1, why) && strstr(why, "needs a fleet line"));
    ck_assert(!as_member("[server]\nfleet = host=db\nhttp = :65535", 1, why) &&
              strstr(why, "above 65535"));
}
END_TEST

START_TEST(no_complaint_quotes_a_misplaced_connection_string)
{
    static const char *const files[] = {"[server]\nfleet = postgresql://u:\nhunter2@db:5432/race",
                                        "[server]\nfleet = password=a\n hunter2 user=u",
                                        "[server]\nadmins = a,\nfleet postgres://u:hunter2@db",
                                        "[fleet postgresql://u:hunter2@db]"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char why[256];
        ck_assert(!config_parse(files[i], strlen(files[i]), NULL, &(settings_words){0}, why, 256));
        ck_assert_msg(strstr(why, "fleet") && !strstr(why, "hunter2"), "%s", why);
    }
}
END_TEST

SUITE(notices, no_complaint_quotes_a_misplaced_connection_string,
      a_notice_merges_copies_and_says_nothing_of_a_private_room,
      an_address_is_passed_on_only_to_those_who_can_use_it,
      a_silent_stopped_or_garbled_member_is_not_open,
      a_numbered_member_has_its_own_name_and_ports_and_runs_no_round)
