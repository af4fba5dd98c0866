/* usage: test-rammer HOST:PORT NAME
 * In each race it jumps the start, runs into the car ahead, stands until it has been lapped,
 * protests the verdict, and lets the pilot finish. */
#include <chicane/pilot.h>
#include <chicane/udp.h>
#include <math.h>
#include <stdio.h>

enum { ALL_LIGHTS = 5, SULK_MS = 14000 };

typedef struct {
    bool has_hit;
    int32_t hit_ms;
} rammer;

static double turn_to_nearest_rad(chicane_race *race)
{
    chicane_pose own, other;
    chicane_race_pose(race, chicane_race_own_car(race), &own);
    double nearest = INFINITY, turn_rad = 0;
    for (int car = 0; car < CHICANE_MAX_CARS; car++) {
        if (car == chicane_race_own_car(race) || !chicane_race_pose(race, car, &other))
            continue;
        double east = other.position_m_q16.x - own.position_m_q16.x;
        double north = other.position_m_q16.z - own.position_m_q16.z;
        double off_rad = remainder(atan2(east, north) - own.yaw * 2 * M_PI / 65536, 2 * M_PI);
        if (fabs(off_rad) < 1 && hypot(east, north) < nearest) {
            nearest = hypot(east, north);
            turn_rad = off_rad;
        }
    }
    return turn_rad;
}

static void drive(void *context, chicane_race *race, chicane_controls *controls)
{
    const rammer *self = context;
    chicane_session session;
    chicane_dials dials;
    chicane_race_session(race, &session);
    chicane_race_dials(race, chicane_race_own_car(race), &dials);
    bool goes = session.kind == CHICANE_RACE && !self->has_hit &&
                (session.lights == ALL_LIGHTS || session.elapsed_ms > 0);
    double turn_rad = turn_to_nearest_rad(race);
    controls->steer = (int16_t)copysign(fmin(fabs(turn_rad) * 900, CHICANE_FULL_LOCK), turn_rad);
    controls->throttle = goes ? 200 : 0;
    controls->brake = goes ? 0 : 200;
    controls->gear = dials.best_gear;
    controls->starter = controls->clutch =
        !goes || !dials.engine_on || dials.gear == CHICANE_NEUTRAL;
}

int main(int argc, char **argv)
{
    char why[256] = "usage: test-rammer HOST:PORT NAME";
    chicane_udp *udp =
        argc == 3
            ? chicane_udp_open(&(chicane_udp_config){.pipe = {.address = argv[1], .name = argv[2]}},
                               why, sizeof why)
            : NULL;
    if (!udp) {
        fprintf(stderr, "%s\n", why);
        return 1;
    }
    rammer self = {0};
    chicane_race *race = chicane_udp_race(udp);
    chicane_race_set_driver(race, drive, &self);
    chicane_client_join(chicane_udp_client(udp), &(chicane_join){.name = argv[2]});
    for (bool connected = true; connected;) {
        chicane_udp_wait(udp, 100);
        chicane_udp_update(udp);
        chicane_session session;
        chicane_race_session(race, &session);
        for (chicane_event event; chicane_race_next_event(race, &event);) {
            if (event.type == CHICANE_EVENT_CONTACT && !self.has_hit)
                self = (rammer){true, session.elapsed_ms};
            if (event.type == CHICANE_EVENT_REFUSED || event.type == CHICANE_EVENT_DISCONNECTED)
                connected = false;
        }
        if (session.kind != CHICANE_RACE || session.lights == 1) {
            self.has_hit = false;
            chicane_pilot_release(race);
        } else if (self.has_hit && session.elapsed_ms > self.hit_ms + SULK_MS &&
                   !chicane_pilot_engaged(race)) {
            chicane_client_chat(chicane_udp_client(udp), "/protest <script>They braked");
            chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
        }
    }
    chicane_udp_close(udp);
    return 0;
}
