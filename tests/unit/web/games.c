/* The browser game's files, the installer, and the links to them. */
#include <limits.h>
#include <unistd.h>

#include "tests/unit/web/asking.h"

static const char *file_sent(void)
{
    static char text[64];
    const site_response *response = &paddock_open()->response;
    ck_assert(response->file.is_open);
    memset(text, 0, sizeof text);
    ck_assert_int_eq(pread(response->file.fd, text, sizeof text - 1, 0),
                     (ssize_t)response->file.bytes);
    return text;
}

START_TEST(a_file_is_packed_for_whoever_accepts_that_and_is_not_sent_again_until_it_changes)
{
    paddock *place = paddock_open();
    paddock_add_game_file("play/game.wasm", "plain");
    paddock_add_game_file("play/game.wasm.gz", "packed");
    static const char *const cases[][2] = {{NULL, "plain"},
                                           {"br", "plain"},
                                           {"gzip;q=0, br", "plain"},
                                           {"gzip; q=0.5", "packed"},
                                           {"gzip, br;q=0", "packed"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        place->headers.accept_encoding = cases[i][0];
        ask(200, "/play/game.wasm");
        ck_assert_str_eq(file_sent(), cases[i][1]);
        ck_assert_int_eq(place->response.file.is_gzip, strcmp(cases[i][1], "packed") == 0);
    }
    ck_assert_str_eq(place->response.type, "application/wasm");
    char etag[sizeof place->response.file.etag];
    place->headers.if_none_match = memcpy(etag, place->response.file.etag, sizeof etag);
    ask(304, "/play/game.wasm");
    paddock_add_game_file("play/game.wasm.gz", "packed anew");
    ask(200, "/play/game.wasm");
    place->headers = (site_request){0};
}
END_TEST

START_TEST(only_the_games_own_files_are_served)
{
    paddock_open();
    paddock_add_game_file("windows/secret.txt", "secret");
    paddock_add_game_file("play/.hidden.txt", "secret");
    paddock_add_game_file("play/game.map", "secret");
    ask(404, "/play/../windows/secret.txt");
    ask(404, "/download/secret.txt");
    ask(404, "/play/.hidden.txt");
    ask(404, "/play/game.map");
    ask(404, "/play/missing.js");
    ask(200, "/play?room=open&at=anything");
    assert_has(file_sent(), "The game");
    assert_has(paddock_open()->response.security_policy, "'wasm-unsafe-eval'");
    ask(301, "/play/?room=a\r\nb&spectate=1");
    ck_assert_str_eq(paddock_open()->response.location, "../play?room=a%0D%0Ab&spectate=1");
    ask(200, "/download/chicane-setup.exe");
    ck_assert_str_eq(file_sent(), "MZ");
}
END_TEST

START_TEST(rooms_boards_laps_and_results_lead_to_the_game)
{
    long long lap = number_from("select lap_id from leaderboard where driver = 'red'");
    long long race = number_from("select race_id from race_results where room = 'league'");
    char lap_link[64], race_link[64];
    snprintf(lap_link, sizeof lap_link, "\"play?lap=%lld\"", lap);
    snprintf(race_link, sizeof race_link, "\"play?race=%lld&amp;at=", race);
    assert_has(ask(200, "/"), "\"play?room=open\"");
    assert_has(ask(200, "/"), "\"play?room=league&amp;spectate=1\"");
    assert_has(ask(200, "/"), "Be kind &#60;script&#62;");
    assert_has(ask(200, "/live?room=open"), "\"play?room=open&amp;spectate=1\"");
    assert_has(ask(200, "/board?track=test"), "\"play?room=open\"");
    assert_has(ask(200, "/board?track=test"), lap_link);
    assert_has(ask(200, "/lap?id=%lld", lap), lap_link);
    assert_has(ask(200, "/race?id=%lld", race), race_link);
}
END_TEST

START_TEST(players_are_told_the_public_address_or_else_the_sites_own)
{
    paddock *place = paddock_open();
    place->live.game = (host_and_port){.port = 7450};
    assert_lacks(ask(200, "/download"), "chicane://");
    place->headers.host = "example.org:8080";
    assert_has(ask(200, "/download"), "\"chicane://example.org/\"");
    place->headers.host = "$(reboot)";
    assert_lacks(ask(200, "/"), "reboot");
    place->live.game = (host_and_port){"2001:db8::1", true, 7000};
    assert_has(ask(200, "/"), "chicane [2001:db8::1]:7000<");
    place->live.game = (host_and_port){0};
    place->headers = (site_request){0};
}
END_TEST

START_TEST(without_the_games_the_site_says_so_and_does_not_link_to_them)
{
    paddock *place = paddock_open();
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s-moved", place->games_folder);
    ck_assert_int_eq(rename(place->games_folder, moved), 0);
    assert_has(ask(404, "/play"), "deploy/quickstart web");
    assert_has(ask(200, "/download"), "deploy/quickstart windows");
    ask(404, "/download/chicane-setup.exe");
    assert_lacks(ask(200, "/"), "play?");
    assert_lacks(ask(200, "/board?track=test"), "play?");
    ck_assert_int_eq(rename(moved, place->games_folder), 0);
}
END_TEST

SUITE(games, a_file_is_packed_for_whoever_accepts_that_and_is_not_sent_again_until_it_changes,
      only_the_games_own_files_are_served, rooms_boards_laps_and_results_lead_to_the_game,
      players_are_told_the_public_address_or_else_the_sites_own,
      without_the_games_the_site_says_so_and_does_not_link_to_them)
