/* A championship's rounds: their dates, their tracks and their replays. */
#include "tests/sim/championship/cup.h"

START_TEST(a_round_keeps_its_track_and_is_raced_once_however_dates_move)
{
#define NEXT_TRACK(name)                                                                           \
    sim_run(world, 1500);                                                                          \
    ck_assert_str_eq(sim_session(red).track, name)
    begin(ROOM("race 1lap") CUP ROUND("A", "1", DAY("10")) ROUND("B", "2", DAY("17"))
              ROUND("C", "3", DAY("24")));
    run_weekend();
    NEXT_TRACK("oval2");
    sim_reload(world, ROOM("race 1lap") CUP ROUND("A", "1", DAY("11")) ROUND("B", "2", "postponed")
                          ROUND("C", "3", DAY("05")));
    NEXT_TRACK("oval3");
    restart_server();
    NEXT_TRACK("oval3");
    circuits_go_to(world, 5, 20);
    run_race();
    assert_sql(world, "select round, name, track, state from calendar",
               "1|A|oval1|raced\n2|C|oval3|raced\n|B|oval2|postponed\n");
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
    ck_assert_uint_eq(sim_session(red).scheduled_unix_s, 0);
    sim_reload(world, ROOM("race 1lap") CUP ROUND("A", "1", DAY("11"))
                          ROUND("B", "2", "2127-01-01 20:00 UTC") ROUND("C", "3", DAY("05")));
    NEXT_TRACK("oval2");
    assert_sql(world, "select round, state from calendar where name = 'B'", "3|upcoming\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_round_in_a_long_qualifying_is_not_called_missed)
{
    begin(ROOM("qualifying 1h, race 1lap") CUP ROUND("A", "1", DAY("10")));
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RUNNING);
    /* The view reads the real clock. */
    sim_sql_text(world, "update fixtures set lapses_at = (unixepoch() - 600) * 1000; "
                        "update sessions set started_at = (unixepoch() - 2400) * 1000");
    assert_sql(world, "select state from calendar", "upcoming\n");
    sim_sql_text(world, "update sessions set started_at = (unixepoch() - 86400) * 1000");
    assert_sql(world, "select state from calendar", "missed\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_provisional_races_replay_outlasts_a_later_final_one)
{
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    uint64_t bytes = (uint64_t)sim_sql_number(world, "select replay_bytes from usage");
    store_set_limits(world->db, (store_limits){UINT32_MAX, bytes - 1});
    must(world, "final 2");
    assert_sql(world, "select distinct race_id from replays", "1\n");
    sim_destroy(world);
}
END_TEST

SUITE(championship_rounds, a_round_keeps_its_track_and_is_raced_once_however_dates_move,
      a_round_in_a_long_qualifying_is_not_called_missed,
      a_provisional_races_replay_outlasts_a_later_final_one)
