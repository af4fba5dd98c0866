/* A game's dealings with a server: rooms, joining, events, boards and ghosts. */
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MINUTE_MS 60000
#define TWO_ROOMS                                                                                  \
    "[server]\nname = Friday\n[room open]\nsessions = practice\ncontact = off\nbots = 0\n"         \
    "[room closed]\nsessions = practice\ntracks = club\npassword = secret\nbots = 0\n"

static const sim_network lossy = {60, 30, 100, 100, 50};

START_TEST(a_visit_goes_from_the_room_list_through_a_refusal_to_a_room)
{
    sim *world = sim_create(&(sim_setup){.config = TWO_ROOMS});
    sim_client *red =
        sim_add(world, &(sim_driver){.key_name = "red", .stay_in_lobby = true, .network = lossy});
    ck_assert_int_eq(chicane_client_chat(red->sdk, "hello"), CHICANE_ERR_STATE);
    ck_assert_int_eq(chicane_client_request_rooms(red->sdk), CHICANE_OK);
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_ROOMS, 10000));
    unsigned count;
    const chicane_room *rooms = chicane_client_rooms(red->sdk, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert(!rooms[0].locked && rooms[1].locked);
    ck_assert_str_eq(rooms[1].track, ""); /* It is private. */
    ck_assert_str_eq(chicane_client_server_name(red->sdk), "Friday");

    chicane_join join = {.name = "red", .room = "closed", .password = "wrong"};
    chicane_client_join(red->sdk, &join);
    const chicane_event *refused = sim_run_until_event(world, red, CHICANE_EVENT_REFUSED, 10000);
    ck_assert(refused && refused->code == CHICANE_REASON_WRONG_PASSWORD && refused->text[0]);
    ck_assert_int_eq(chicane_client_state(red->sdk), CHICANE_LOBBY);

    join.password = "secret";
    chicane_client_join(red->sdk, &join);
    ck_assert(sim_run_until_settled(world, 10000));
    ck_assert_int_eq(chicane_client_state(red->sdk), CHICANE_IN_ROOM);
    ck_assert_int_eq(chicane_client_reason(red->sdk), CHICANE_REASON_NONE);
    ck_assert_str_eq(sim_session(red).track, "club");

    chicane_client_join(red->sdk, &(chicane_join){.name = "red", .room = "nowhere"});
    refused = sim_run_until_event(world, red, CHICANE_EVENT_REFUSED, 10000);
    ck_assert(refused && refused->code == CHICANE_REASON_NO_SUCH_ROOM);
    uint32_t snapshots = sim_stats(red).snapshots;
    sim_run(world, 2000);
    ck_assert_uint_gt(sim_stats(red).snapshots, snapshots); /* It is still in the old room. */

    chicane_client_join(red->sdk, &(chicane_join){.name = "red", .room = "open"});
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    ck_assert_str_eq(sim_sql_text(world, "select track from lap_times"), SIM_TRACK "\n");

    ck_assert_int_eq(chicane_client_leave_room(red->sdk), CHICANE_OK);
    sim_run(world, 20000);
    ck_assert_int_eq(chicane_client_state(red->sdk), CHICANE_LOBBY);
    ck_assert_int_eq(chicane_race_own_car(red->race), CHICANE_NO_CAR);
    chicane_client_join(red->sdk, &join);
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_SECTOR, MINUTE_MS));
    sim_destroy(world);
}
END_TEST

START_TEST(a_course_too_long_for_the_memory_is_named_as_the_cause)
{
    sim *world = sim_create(NULL);
    sim_client *small =
        sim_add(world, &(sim_driver){.join.name = "small", .config.max_course_m = 500});
    sim_client *large =
        sim_add(world, &(sim_driver){.join.name = "large", .config.max_course_m = 560});
    ck_assert(sim_run_until_settled(world, 5000));
    ck_assert_int_eq(chicane_client_reason(small->sdk), CHICANE_REASON_COURSE_TOO_LONG);
    ck_assert_ptr_nonnull(sim_run_until_event(world, large, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    ck_assert_uint_eq(server_counted(world->core)->clients, 1);
    sim_destroy(world);
}
END_TEST

START_TEST(each_event_of_a_race_comes_once_over_a_lossy_link)
{
    for (uint32_t seed = 0; seed < scenario_seeds(2); seed++) {
        sim *world = sim_create(
            &(sim_setup){.config = "[room race]\nsessions = race 3laps\nbots = 0\ncontact = off\n",
                         .seed = seed});
        scenario_add_cars(world, 3, (sim_driver){.network = lossy});
        sim_client *first = world->clients[0];
        ck_assert(sim_run_until_phase(world, first, CHICANE_RACE, CHICANE_PHASE_GRID, MINUTE_MS));
        ck_assert_ptr_nonnull(sim_run_until_event(world, first, CHICANE_EVENT_LIGHTS, MINUTE_MS));
        first->event_count = 0;
        ck_assert(
            sim_run_until_phase(world, first, CHICANE_RACE, CHICANE_PHASE_RESULTS, 3 * MINUTE_MS));
        sim_run(world, 3000);
        ck_assert_uint_eq(sim_count_events(first, CHICANE_EVENT_LIGHTS), CHICANE_START_LIGHTS);
        ck_assert_uint_eq(sim_count_events(first, CHICANE_EVENT_SECTOR), 9);
        ck_assert_uint_eq(sim_count_events(first, CHICANE_EVENT_LAP), 9);
        ck_assert_uint_eq(sim_count_events(first, CHICANE_EVENT_LAP_SAVED), 3);
        ck_assert_uint_eq(sim_count_events(first, CHICANE_EVENT_FINISHED), 3);
        ck_assert_int_eq(sim_session(first).flag, CHICANE_FLAG_CHEQUERED);

        char shown[256] = "";
        for (unsigned i = 0; i < chicane_race_standing_count(first->race); i++) {
            const chicane_standing *row = chicane_race_standing(first->race, i);
            snprintf(shown + strlen(shown), sizeof shown - strlen(shown), "%u|%s|%u|%u\n",
                     row->position, row->name, row->laps, row->total_ms);
        }
        ck_assert_str_eq(shown, sim_sql_text(world, "select position, driver, laps, total_ms "
                                                    "from race_results order by position"));
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_rotation_brings_each_track_in_turn)
{
    sim *world = sim_create(&(sim_setup){
        .config = "[room race]\ntracks = test, club\nsessions = race 1laps\nbots = 2\n"});
    sim_client *red = sim_add(
        world, &(sim_driver){.join.name = "red", .network = lossy, .config.max_course_m = 8000});
    for (int race = 0; race < 3; race++) {
        ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_GRID, 3 * MINUTE_MS));
        ck_assert_str_eq(sim_session(red).track, race % 2 ? "club" : SIM_TRACK);
        ck_assert(
            sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 3 * MINUTE_MS));
    }
    ck_assert_int_eq(sim_sql_number(world, "select count(*) from race_results "
                                           "where driver = 'red' and status = 'finished'"),
                     3);
    sim_destroy(world);
}
END_TEST

START_TEST(wings_a_restart_spectating_and_chat_reach_the_server)
{
    sim *world = sim_create(&(sim_setup){.config = TWO_ROOMS});
    sim_client *red = scenario_start_lap(world, (sim_driver){.network = lossy});
    sim_client *blue = sim_add(world, &(sim_driver){.join = {.name = "blue", .spectate = true}});
    ck_assert_int_eq(chicane_race_set_wings(red->race, 41, 0), CHICANE_ERR_ARGUMENT);
    ck_assert_int_eq(chicane_race_set_wings(red->race, 12, 34), CHICANE_OK);
    sim_run(world, 2000);
    ck_assert(scenario_dials(red).front_wing == 12 && scenario_dials(red).rear_wing == 34);
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_SECTOR, MINUTE_MS));
    ck_assert_int_eq(chicane_race_restart_lap(red->race), CHICANE_OK);
    sim_run(world, 1500);
    ck_assert(!scenario_dials(red).timing);

    ck_assert_int_eq(chicane_client_role(blue->sdk), CHICANE_SPECTATING);
    ck_assert_int_eq(chicane_race_own_car(blue->race), CHICANE_NO_CAR);
    ck_assert_int_eq(chicane_client_chat(red->sdk, "good luck"), CHICANE_OK);
    const chicane_event *said = sim_run_until_event(world, blue, CHICANE_EVENT_CHAT, 5000);
    ck_assert(said && strcmp(said->name, "red") == 0 && strcmp(said->text, "good luck") == 0);

    chicane_client_spectate(red->sdk, true);
    chicane_client_spectate(blue->sdk, false);
    ck_assert_ptr_nonnull(sim_run_until_event(world, blue, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    ck_assert_uint_eq(sim_stats(blue).corrections, 0);
    ck_assert_int_eq(chicane_race_own_car(red->race), CHICANE_NO_CAR);
    chicane_pose pose;
    ck_assert(chicane_race_pose(red->race, chicane_race_own_car(blue->race), &pose));
    sim_destroy(world);
}
END_TEST

/* Follows the centre line gently, through the public headers alone. */
static void drive_by_hand(void *context, chicane_race *race, chicane_controls *controls)
{
    (void)context;
    chicane_pose pose;
    chicane_race_pose(race, chicane_race_own_car(race), &pose);
    chicane_vec3 aim =
        chicane_track_section(chicane_race_track(race), pose.along_m_q16 + 10 * CHICANE_METRE)
            .centre_m_q16;
    double bearing = atan2(aim.x - pose.position_m_q16.x, aim.z - pose.position_m_q16.z);
    double turn = remainder(bearing - pose.yaw * M_PI / 32768, 2 * M_PI);
    *controls =
        (chicane_controls){.steer = (int16_t)copysign(fmin(sqrt(fabs(turn)) * 500, 511), turn),
                           .throttle = pose.speed_m_s_q16 < 17 * CHICANE_METRE ? 150 : 0,
                           .gear = 1,
                           .starter = true};
}

START_TEST(any_use_of_the_pilot_marks_that_lap_alone)
{
    sim *world = sim_create(NULL);
    sim_client *red =
        sim_add(world, &(sim_driver){.join.name = "red", .no_pilot = true, .network = lossy});
    chicane_race_set_driver(red->race, drive_by_hand, NULL);
    const char *marks = "select autopilot from lap_times order by lap_id";
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 2 * MINUTE_MS));
    sim_run(world, 3000);
    chicane_pilot_engage(red->race, 0, 0);
    sim_run(world, 50);
    chicane_pilot_release(red->race);
    for (int lap = 0; lap < 2; lap++)
        ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    ck_assert_str_eq(sim_sql_text(world, marks), "0\n1\n0\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_program_that_declares_itself_ranks_apart_and_still_drives_with_its_own_controls)
{
    sim *world = sim_create(NULL);
    sim_client *red =
        sim_add(world, &(sim_driver){.join.name = "red", .no_pilot = true, .network = lossy});
    chicane_race_set_driver(red->race, drive_by_hand, NULL);
    chicane_race_declare_program(red->race, true);
    ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 2 * MINUTE_MS));
    ck_assert(!chicane_pilot_engaged(red->race));
    chicane_race_declare_program(red->race, false);
    for (int lap = 0; lap < 2; lap++)
        ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    ck_assert_str_eq(sim_sql_text(world, "select autopilot from lap_times order by lap_id"),
                     "1\n1\n0\n");
    sim_destroy(world);
}
END_TEST

static bool is_late_in_lap(sim *world, void *client)
{
    (void)world;
    chicane_pose pose;
    chicane_race *race = ((sim_client *)client)->race;
    return chicane_race_pose(race, chicane_race_own_car(race), &pose) &&
           scenario_dials(client).timing &&
           pose.along_m_q16 >
               chicane_track_length_m_q16(chicane_race_track(race)) - 3 * CHICANE_METRE;
}

START_TEST(the_board_and_the_records_ghost_can_be_raced)
{
    sim *world = sim_create(NULL);
    sim_client *red = scenario_start_lap(world, (sim_driver){0});
    chicane_client_request_ghost(red->sdk, CHICANE_RECORD_LAP);
    const chicane_event *told = sim_run_until_event(world, red, CHICANE_EVENT_GHOST, 5000);
    ck_assert(told && told->time_ms == 0);
    uint32_t record_ms =
        sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, MINUTE_MS)->time_ms;
    chicane_client_disconnect(red->sdk);

    sim_client *blue =
        sim_add(world, &(sim_driver){.join.name = "blue", .skill = 1, .network.delay_ms = 50});
    ck_assert(sim_run_until_settled(world, 5000));
    chicane_client_request_ghost(blue->sdk, CHICANE_RECORD_LAP);
    told = sim_run_until_event(world, blue, CHICANE_EVENT_GHOST, 5000);
    ck_assert(told && told->time_ms == record_ms && strcmp(told->name, "red") == 0);

    /* The ghost is about to finish when the own lap is as old as the record. */
    chicane_pose ghost = {0}, next;
    while (scenario_dials(blue).lap_ms < record_ms - 50) {
        sim_run(world, 10);
        ghost = chicane_race_pose(blue->race, CHICANE_GHOST, &next) ? next : ghost;
    }
    int32_t length_m_q16 = chicane_track_length_m_q16(chicane_race_track(blue->race));
    ck_assert_int_lt(length_m_q16 - ghost.along_m_q16, 4 * CHICANE_METRE);

    ck_assert(sim_run_until(world, is_late_in_lap, blue, MINUTE_MS));
    chicane_dials dials = scenario_dials(blue);
    uint32_t lap_ms = sim_run_until_event(world, blue, CHICANE_EVENT_LAP_SAVED, 2000)->time_ms;
    ck_assert(dials.has_gap && lap_ms > record_ms + 200);
    ck_assert_int_lt(abs(dials.gap_ms - (int)(lap_ms - record_ms)), 10);
    ck_assert(chicane_race_pose(blue->race, CHICANE_GHOST, &next)); /* It has set off again. */

    ck_assert_int_eq(chicane_client_request_board_rows(blue->sdk, 1, 100), CHICANE_OK);
    ck_assert_ptr_nonnull(sim_run_until_event(world, blue, CHICANE_EVENT_BOARD, 5000));
    const chicane_board *board = chicane_client_board(blue->sdk);
    ck_assert(board->row_count == 2 && board->drivers == 2 && board->own.rank == 2);
    ck_assert(board->rows[0].lap_ms == record_ms && board->rows[1].lap_ms == lap_ms);
    sim_destroy(world);
}
END_TEST

SUITE(visits, a_visit_goes_from_the_room_list_through_a_refusal_to_a_room,
      a_course_too_long_for_the_memory_is_named_as_the_cause,
      each_event_of_a_race_comes_once_over_a_lossy_link, a_rotation_brings_each_track_in_turn,
      wings_a_restart_spectating_and_chat_reach_the_server,
      any_use_of_the_pilot_marks_that_lap_alone,
      a_program_that_declares_itself_ranks_apart_and_still_drives_with_its_own_controls,
      the_board_and_the_records_ghost_can_be_raced)
