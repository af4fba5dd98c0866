#include <sodium.h>

#include "common/car/car.h"
#include "tests/unit/store/fixture.h"

#define BOARD "SELECT driver, lap_ms FROM leaderboard"
#define HEX_OF(pair) pair pair pair pair pair pair pair pair
#define KEY_OF(pair) HEX_OF(pair) HEX_OF(pair) HEX_OF(pair) HEX_OF(pair)

static const answer_driver *const told = &last_driver_answer.driver;

START_TEST(a_code_binds_a_key_once)
{
    open_in_memory();
    char code[32];
    snprintf(code, sizeof code, "%s", strrchr(command("enrol red"), ' ') + 1);
    ck_assert(told->has_code && !told->has_key && !told->enrolled);
    uint8_t digest[RECORD_DIGEST_BYTES];
    for (char *at = code; *at; at++)
        *at = (char)(*at == '-' ? ' ' : *at == '0' ? 'o' : *at | 0x20);
    record_code_digest(code, digest);
    ck_assert_mem_eq(digest, told->code_digest, sizeof digest);

    record redeemed = {.kind = RECORD_ENROLLED, .driver = driver_called("red")};
    must_apply(&redeemed);
    ck_assert(!told->has_code && told->enrolled);
    redeemed.driver.key[0] ^= 1;
    must_apply(&redeemed);
    ck_assert_mem_eq(told->key, driver_called("red").key, RECORD_KEY_BYTES);
    assert_rows("SELECT count(*) FROM stewards_log WHERE detail <> ''", "0");
}
END_TEST

START_TEST(times_stay_through_a_new_name_and_a_new_key)
{
    open_in_memory();
    save(lap_by("red", 30000));
    save(lap_by("blue", 31000));
    assert_contains(command("rename red BLUE"), "refused: another driver");
    assert_contains(command("rename red a\u202eb"), "refused: the name has a control");
    command("rename red crimson");
    ck_assert_str_eq(told->was_name, "red");
    assert_contains(command("rekey crimson abc"), "refused: a key is 64");
    command("rekey crimson " KEY_OF("07"));
    ck_assert(told->had_key && told->key[0] == 7);
    assert_contains(command("rekey blue " KEY_OF("07")), "refused: that key is crimson's");
    record lap = lap_by("crimson", 29000);
    memset(lap.lap.driver.key, 7, RECORD_KEY_BYTES);
    save(lap);
    assert_rows(BOARD, "crimson|29000 blue|31000");
    command("rekey crimson");
    ck_assert(!told->has_key && told->has_code);
}
END_TEST

START_TEST(a_lap_under_a_taken_name_is_kept_under_another_of_whole_characters)
{
    open_in_memory();
    const char *name = "車車車車車車車車車車ab";
    save(lap_by(name, 30000));
    record lap = lap_by(name, 31000);
    memset(lap.lap.driver.key, 0xab, RECORD_KEY_BYTES);
    save(lap);
    assert_rows(BOARD, "車車車車車車車車車車ab|30000 車車車車車車車車#ababab|31000");
}
END_TEST

static void count_answer(void *counts, const record_answer *answer)
{
    ((int *)counts)[answer->kind]++;
    keep_answer(NULL, answer);
}

START_TEST(names_rounds_and_bans_in_force_are_loaded)
{
    open_in_memory();
    save(lap_by("red", 30000));
    for (uint8_t i = 0; i < 3; i++)
        must_apply(
            &(record){.kind = RECORD_BAN, .ban = {.target = {i}, .until_unix_ms = i * 100LL}});
    must_apply(&(record){.kind = RECORD_UNBAN, .ban = {.target = {0}}});
    must_apply(&(record){.kind = RECORD_ROUND, .round = {1, {"league"}, .turn = 5}});
    int counts[ANSWER_COMMAND + 1] = {0};
    ck_assert(store_load(db, 150, count_answer, counts));
    ck_assert(counts[ANSWER_DRIVER] == 1 && counts[ANSWER_BAN] == 1 &&
              counts[ANSWER_CALENDAR] == 1);
    ck_assert_int_eq(last_answer.kind, ANSWER_LOADED);
}
END_TEST

static const uint8_t signature[crypto_sign_BYTES];

/* Signed by the server whose key is all 0xaa; this server's is all `own`. */
static store_imported import(const record *lap, uint8_t own)
{
    uint8_t origin[RECORD_KEY_BYTES], own_origin[RECORD_KEY_BYTES];
    memset(origin, 0xaa, sizeof origin);
    memset(own_origin, own, sizeof own_origin);
    store_lap file = {.lap = lap->lap,
                      .track = "theirs",
                      .model = MODEL_VERSION,
                      .course = oval->course.wire,
                      .course_bytes = oval->course.wire_bytes,
                      .proof = lap->payload,
                      .proof_bytes = lap->payload_bytes,
                      .origin = origin,
                      .signature = signature};
    store_imported outcome;
    ck_assert_msg(store_import_lap(db, &file, own_origin, &outcome), "%s", store_why(db));
    return outcome;
}

static record proved_lap(const char *name, uint32_t lap_ms, uint32_t seed)
{
    record lap = lap_by(name, lap_ms);
    give_proof(&lap, seed);
    return lap;
}

START_TEST(an_import_ranks_only_while_its_server_is_trusted_and_never_by_name)
{
    open_in_memory();
    save(proved_lap("red", 31000, 1));
    record theirs = proved_lap("red", 30000, 2);
    theirs.lap.driver.key[0] ^= 1;
    store_imported first = import(&theirs, 0), again = import(&theirs, 0);
    ck_assert(first.is_new && !first.ranks && !again.is_new && again.lap_id == first.lap_id);
    assert_contains(again.note, "trust " KEY_OF("aa"));
    assert_rows(BOARD, "red|31000");
    command("trust " KEY_OF("aa") " neighbours");
    assert_rows(BOARD, "red@aaaaaa|30000 red|31000");
    ck_assert(!import(&theirs, 0).is_new);
    command("distrust " KEY_OF("aa"));
    assert_rows(BOARD, "red|31000");
    assert_rows("SELECT session, has_proof FROM lap_times", "practice|1 imported|1");
}
END_TEST

START_TEST(a_trusted_import_follows_its_drivers_key)
{
    open_in_memory();
    save(proved_lap("red", 31000, 1));
    record lap = proved_lap("red", 30000, 2);
    import(&lap, 0);
    assert_rows("SELECT driver FROM lap_times", "red red@aaaaaa");
    command("trust " KEY_OF("aa"));
    lap = proved_lap("blue", 32000, 3);
    import(&lap, 0);
    assert_rows(BOARD, "red|30000 blue@aaaaaa|32000");
    save(proved_lap("blue", 33000, 4));
    assert_rows(BOARD, "red|30000 blue|32000");
}
END_TEST

START_TEST(a_servers_own_lap_comes_back_as_itself)
{
    open_in_memory();
    record lap = proved_lap("red", 31000, 1);
    save(lap);
    command("void 1");
    command("rekey red " KEY_OF("07"));
    store_imported outcome = import(&lap, 0xaa);
    ck_assert(!outcome.is_new && outcome.lap_id == 1 && !outcome.ranks);
}
END_TEST

START_TEST(a_copy_of_anothers_controls_never_ranks)
{
    open_in_memory();
    save(proved_lap("red", 30000, 1));
    ck_assert(save(proved_lap("red", 30000, 1)).on_board);
    ck_assert(!save(proved_lap("blue", 29990, 1)).on_board);
    assert_contains(last_answer.message, "a copy of lap 1");
    ck_assert(save(proved_lap("white", 30000, 2)).on_board);
    command("trust " KEY_OF("aa"));
    record stolen = proved_lap("green", 30000, 1);
    store_imported outcome = import(&stolen, 0);
    assert_contains(outcome.note, "a copy of lap 1");
    command("void 1");
    command("void 2");
    command("trust " KEY_OF("aa"));
    assert_rows(BOARD, "white|30000");
}
END_TEST

START_TEST(pilots_may_drive_alike_but_neither_kind_may_copy_the_other)
{
    open_in_memory();
    save(proved_lap("red", 30000, 1));
    const struct {
        const char *name;
        uint32_t seed;
        bool autopilot, ranks;
    } laps[] = {{"blue", 1, true, false},
                {"green", 2, true, true},
                {"white", 2, true, true},
                {"pink", 2, false, false}};
    for (size_t i = 0; i < sizeof laps / sizeof *laps; i++) {
        record lap = proved_lap(laps[i].name, 30000, laps[i].seed);
        lap.lap.autopilot = laps[i].autopilot;
        ck_assert_int_eq(save(lap).on_board, laps[i].ranks);
    }
}
END_TEST

SUITE(drivers, pilots_may_drive_alike_but_neither_kind_may_copy_the_other, a_code_binds_a_key_once,
      times_stay_through_a_new_name_and_a_new_key,
      a_lap_under_a_taken_name_is_kept_under_another_of_whole_characters,
      names_rounds_and_bans_in_force_are_loaded,
      an_import_ranks_only_while_its_server_is_trusted_and_never_by_name,
      a_trusted_import_follows_its_drivers_key, a_servers_own_lap_comes_back_as_itself,
      a_copy_of_anothers_controls_never_ranks)
