#include "tests/unit/league/rig.h"

#define HOTLAP "[room a]\ntracks = club\ncontact = off\n"

static const Chicane__Board *board_for(rig_driver *driver)
{
    rig_request(driver,
                RIG_REQUEST(BOARD, board, &(Chicane__BoardQuery)CHICANE__BOARD_QUERY__INIT));
    rig_step(driver->owner);
    return driver->answer->board;
}

START_TEST(a_lap_is_ranked_and_its_ghost_drives_the_same_time)
{
    rig *self = rig_open(HOTLAP "bots = 2");
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    blue->top_speed_m_s = 30;
    RIG_UNTIL(self, 120, blue->saved.lap_id);
    ck_assert(red->saved.rank == 1 && red->saved.personal_best && blue->saved.rank == 2);

    const Chicane__Board *board = board_for(blue);
    ck_assert_uint_eq(board->n_rows, 2);
    ck_assert_str_eq(board->rows[0]->driver, "red");
    const uint32_t *sectors = board->own->sector_ms;
    ck_assert_uint_eq(sectors[0] + sectors[1] + sectors[2], blue->lap_ms[0]);

    rig_request(blue, RIG_REQUEST(GHOST, ghost, &(Chicane__GhostQuery)CHICANE__GHOST_QUERY__INIT));
    rig_step(self);
    const ProtobufCBinaryData *proof = &blue->answer->ghost->proof;
    lap_result lap;
    ck_assert_int_eq(proof_verify(&rig_room(red)->track->road, proof->data, proof->len, &lap),
                     PROOF_OK);
    ck_assert_uint_eq(lap.lap_ms, red->lap_ms[0]);
    rig_close(self);
}
END_TEST

START_TEST(a_lap_that_the_pilot_touched_is_ranked_apart)
{
    rig *self = rig_open(HOTLAP);
    rig_driver *red = rig_ask(rig_connect(self, "red"), (Chicane__Join){.name = "red"});
    RIG_UNTIL(self, 120, red->laps == 1);
    rig_run(self, 5);
    rig_request(red, RIG_REQUEST(PILOT, pilot, true));
    rig_request(red, RIG_REQUEST(PILOT, pilot, false));
    RIG_UNTIL(self, 240, red->laps == 3);
    ck_assert_str_eq(rig_sql(self, "select autopilot from lap_times order by lap_id"), "0;1;0");
    rig_close(self);
}
END_TEST

START_TEST(restarting_or_changing_wings_never_makes_a_short_lap)
{
    rig *self = rig_open(HOTLAP);
    rig_driver *red = rig_join(self, "red", "");
    Chicane__Wings wings = CHICANE__WINGS__INIT;
    wings.front = 30;
    wings.rear = 4000;
    for (int i = 0; i < 3; i++) {
        RIG_UNTIL(self, 30, rig_car(red)->flags & RACER_TIMING);
        rig_run(self, 1);
        rig_request(red, i == 1 ? RIG_REQUEST(WINGS, wings, &wings)
                                : RIG_REQUEST(RESTART_LAP, restart_lap, RIG_NOTHING));
        ck_assert(!(rig_car(red)->flags & RACER_TIMING));
    }
    RIG_UNTIL(self, 120, red->saved.lap_id);
    ck_assert_str_eq(rig_sql(self, "select front_wing, rear_wing, lap_ms > 15000 from lap_times"),
                     "30|40|1");
    rig_close(self);
}
END_TEST

START_TEST(an_impossible_time_is_refused_and_a_voided_record_gives_way)
{
    rig *self = rig_open(HOTLAP);
    rig_driver *red = rig_join(self, "red", ""), *blue = rig_join(self, "blue", "");
    blue->top_speed_m_s = 30;
    RIG_UNTIL(self, 120, blue->saved.lap_id);
    uint64_t record_id = red->saved.lap_id;

    /* As a fault in the timing would leave it: the lap's clock has lost all but its last moment. */
    RIG_UNTIL(self, 120, rig_car(red)->lap.sector == ROAD_SECTORS - 1);
    racer_lap *lap = &rig_car(red)->lap;
    lap->time_q12 = LAP_TICK_Q12;
    lap->split_ms[0] = 1;
    lap->split_ms[1] = 2;
    RIG_UNTIL(self, 120, red->saved.lap_id != record_id);
    ck_assert_uint_lt(red->saved.lap_ms, red->lap_ms[0] / 2);
    ck_assert_uint_eq(red->saved.rank, 0);
    ck_assert_uint_eq(board_for(blue)->rows[0]->lap_id, record_id);

    rig_admin(self, "void %d", (int)record_id);
    ck_assert_str_eq(board_for(blue)->rows[0]->driver, "blue");
    rig_close(self);
}
END_TEST

START_TEST(an_event_takes_only_the_laps_finished_while_it_is_open)
{
    rig *self = rig_open(HOTLAP "event = Week 1\n[event week 1]\nopens = 2027-01-08 19:01 UTC\n"
                                "closes = 2027-01-08 20:02 Europe/Paris");
    rig_driver *red = rig_join(self, "red", "");
    rig_run(self, 59);
    ck_assert_str_eq(red->event, "");
    rig_run(self, 60);
    ck_assert_str_eq(red->event, "week 1");
    rig_run(self, 60);
    ck_assert_str_eq(red->said, "The event is closed.");
    ck_assert_str_eq(rig_sql(self, "select distinct substr(set_at, 12, 5), event from lap_times"),
                     "19:00|;19:01|week 1;19:02|");
    rig_close(self);
}
END_TEST

SUITE(hotlap, a_lap_is_ranked_and_its_ghost_drives_the_same_time,
      a_lap_that_the_pilot_touched_is_ranked_apart,
      restarting_or_changing_wings_never_makes_a_short_lap,
      an_impossible_time_is_refused_and_a_voided_record_gives_way,
      an_event_takes_only_the_laps_finished_while_it_is_open)
