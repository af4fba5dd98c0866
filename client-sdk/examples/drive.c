/* Joins a server and drives one lap, by steering at a point on the road ahead.
 *
 *     cc drive.c $(pkg-config --cflags --libs chicane) -lm -o drive && ./drive localhost */
#include <chicane/udp.h>
#include <math.h>
#include <stdio.h>

#define TURN_RAD 6.283185307
#define METRES(q16) ((q16) / (double)CHICANE_METRE)

/* Called before every tick. A game would read its pad here. */
static void drive(void *context, chicane_race *race, chicane_controls *controls)
{
    (void)context;
    const chicane_track *track = chicane_race_track(race);
    chicane_pose car;
    chicane_dials dials;
    chicane_race_pose(race, chicane_race_own_car(race), &car);
    chicane_race_dials(race, chicane_race_own_car(race), &dials);

    int32_t ahead_m_q16 = car.along_m_q16 + 5 * CHICANE_METRE + car.speed_m_s_q16 / 3;
    chicane_vec3 aim = chicane_track_section(track, ahead_m_q16).centre_m_q16;
    double bearing = atan2(aim.x - car.position_m_q16.x, aim.z - car.position_m_q16.z);
    double turn = remainder(bearing - car.yaw * TURN_RAD / 65536, TURN_RAD);

    double safe_m_s = 50; /* Slow enough to brake for every bend in the next 200 m. */
    for (int m = 0; m < 200; m += 5) {
        chicane_road_section bend =
            chicane_track_section(track, car.along_m_q16 + m * CHICANE_METRE);
        safe_m_s = fmin(safe_m_s, sqrt(9 / fabs(METRES(bend.curvature_per_m_q16)) + 10 * m));
    }
    double spare_m_s = safe_m_s - METRES(car.speed_m_s_q16);
    controls->steer = (int16_t)copysign(fmin(sqrt(fabs(turn)) * 450, CHICANE_FULL_LOCK), turn);
    controls->throttle = spare_m_s > 0 ? 160 : 0;
    controls->brake = spare_m_s < -1 ? 110 : 0;
    controls->gear = dials.best_gear;
    controls->starter = controls->clutch = !dials.engine_on || dials.gear == CHICANE_NEUTRAL;
}

int main(int argc, char **argv)
{
    char why[256], lap_time[CHICANE_TIME_BYTES];
    chicane_udp_config config = {
        .pipe = {.address = argc > 1 ? argv[1] : "localhost", .name = "example"}};
    chicane_udp *udp = chicane_udp_open(&config, why, sizeof why);
    if (!udp) {
        fprintf(stderr, "drive: %s\n", why);
        return 1;
    }
    chicane_race *race = chicane_udp_race(udp);
    chicane_race_set_driver(race, drive, NULL);
    chicane_race_declare_program(race, true); /* Its laps rank apart from people's. */
    chicane_client_join(chicane_udp_client(udp), &(chicane_join){.name = "example"});

    int status = -1;
    while (status < 0) {
        chicane_udp_wait(udp, 100); /* A game would draw a frame instead. */
        chicane_udp_update(udp);
        for (chicane_event event; chicane_race_next_event(race, &event);) {
            if (event.type == CHICANE_EVENT_TRACK) {
                printf("driving at %s\n", event.text);
            } else if (event.type == CHICANE_EVENT_LAP_SAVED) {
                chicane_format_time(event.time_ms, lap_time);
                printf("lap saved: %s, rank %u\n", lap_time, (unsigned)event.rank);
                status = 0;
            } else if (event.type == CHICANE_EVENT_REFUSED ||
                       event.type == CHICANE_EVENT_DISCONNECTED) {
                fprintf(stderr, "drive: %s\n", event.text);
                status = 1;
            }
        }
    }
    chicane_udp_close(udp);
    return status;
}
