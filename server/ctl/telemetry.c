/* chicanectl lap telemetry: a row of numbers for each tick. */
#include "server/ctl/recordings.h"

#include "common/race/pose.h"
#include "common/race/proof.h"

#define G_M_S2 9.80665
#define DEGREES_PER_ANGLE (360.0 / 65536)

typedef struct {
    const char *name;
    int decimals;
    double value;
} cell;

static double real(int32_t value_q16)
{
    return (double)value_q16 / FIXED_ONE_Q16;
}

static void print_cells(const cell *cells, size_t count, bool as_json, bool is_first)
{
    for (size_t i = 0; is_first && !as_json && i < count; i++)
        printf("%s%c", cells[i].name, i + 1 < count ? ',' : '\n');
    if (as_json)
        fputs(is_first ? "[\n{" : ",\n{", stdout);
    for (size_t i = 0; i < count; i++) {
        if (as_json)
            printf("\"%s\": ", cells[i].name);
        printf("%.*f", cells[i].decimals, cells[i].value);
        putchar(i + 1 < count ? ',' : as_json ? '}' : '\n');
    }
}

/* The last tick ends just past the line, but time and distance run on from this lap's start. */
static void print_tick(const proof_player *player, const racer *start, bool as_json)
{
    const racer *self = &player->racer;
    const car_controls *controls = &player->input.controls;
    racer_pose pose = racer_pose_of(self, player->way);
    int64_t distance_m_q16 = racer_distance_m_q16(self, player->way) -
                             (int64_t)start->lap.completed * player->way->length_m_q16;
    const cell cells[] = {
        {"time_s", 3, lap_time_ms(player->tick, (uint32_t)start->lap.time_q12) / 1000.0},
        {"distance_m", 2, (double)distance_m_q16 / FIXED_ONE_Q16},
        {"offset_m", 2, real(self->place.offset_m_q16)},
        {"x_m", 2, real(pose.x_m_q16)},
        {"y_m", 2, real(pose.y_m_q16)},
        {"z_m", 2, real(pose.z_m_q16)},
        {"speed_m_s", 2, real(pose.speed_m_s_q16)},
        {"throttle", 3, (double)controls->throttle / CONTROL_MAX_PEDAL},
        {"brake", 3, (double)controls->brake / CONTROL_MAX_PEDAL},
        {"steer", 3, (double)pose.steer / CONTROL_MAX_STEER},
        {"gear", 0, pose.gear},
        {"revs", 0, pose.revs},
        {"forward_g", 2, real(pose.accel_m_s2_q16) / G_M_S2},
        {"lateral_g", 2, real(pose.turn_rad_s_q16) * real(pose.speed_m_s_q16) / G_M_S2},
        {"slip_deg", 2, pose.slip * DEGREES_PER_ANGLE},
        {"front_skid", 0, (pose.flags & POSE_FRONT_SKID) != 0},
        {"rear_skid", 0, (pose.flags & POSE_REAR_SKID) != 0},
        {"surface", 0, self->car.surface},
        {"contact", 0, (player->report.events & (RACER_HIT_CAR | RACER_HIT_BARRIER)) != 0}};
    print_cells(cells, sizeof cells / sizeof cells[0], as_json, player->tick == 1);
}

static int print_lap(const recording_job *job, const store_lap *lap)
{
    if (audit_lap(job->audit, lap) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    const road *way = audit_road_of(job->audit, lap->lap.course, lap->course, lap->course_bytes);
    bool as_json = job->self->format == CTL_JSON;
    proof_player player;
    proof_open(&player, way, lap->proof, lap->proof_bytes);
    const racer start = player.racer;
    while (proof_step(&player))
        print_tick(&player, &start, as_json);
    if (as_json)
        puts("\n]");
    return CTL_OK;
}

int ctl_lap_telemetry(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 1, 1) < 0)
        return CTL_USAGE;
    if (ctl_id(argv[0]))
        return recording_with_lap(self, ctl_id(argv[0]), print_lap, NULL);
    return recording_with_file(self, argv[0], print_lap, NULL, NULL);
}
