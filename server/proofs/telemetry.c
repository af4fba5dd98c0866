#include "server/proofs/telemetry.h"

#include "common/race/pose.h"

#include <math.h>
#include <string.h>

#define G_M_S2 9.80665
#define DEGREES_PER_ANGLE (360.0 / 65536)

enum { NUMBER_SIZE = 24, CELL_SIZE = NUMBER_SIZE + sizeof "\"front_damage\": ," };

static const struct {
    const char *name;
    int decimals;
} columns[TELEMETRY_COLUMNS] = {
    {"time_s", 3},     {"distance_m", 2},   {"offset_m", 2},    {"x_m", 2},
    {"y_m", 2},        {"z_m", 2},          {"speed_m_s", 2},   {"throttle", 3},
    {"brake", 3},      {"steer", 3},        {"gear", 0},        {"revs", 0},
    {"forward_g", 2},  {"lateral_g", 2},    {"slip_deg", 2},    {"front_skid", 0},
    {"rear_skid", 0},  {"surface", 0},      {"contact", 0},     {"tyre_wear", 3},
    {"fuel", 3},       {"front_damage", 3}, {"rear_damage", 3}, {"tow", 2},
    {"in_pit_lane", 0}};

static double real(int32_t value_q16)
{
    return (double)value_q16 / FIXED_ONE_Q16;
}

void telemetry_open(telemetry *self, const track_road *road, const store_lap *lap)
{
    proof_open(&self->player, road, lap->proof, lap->proof_bytes);
    self->start = self->player.racer;
}

static void read_condition(const racer *now, double row[TELEMETRY_COLUMNS])
{
    const car_condition *condition = &now->condition;
    row[TELEMETRY_TYRE_WEAR] = (double)condition->wear / CONDITION_WHOLE;
    row[TELEMETRY_FUEL] = racer_rules(now).fuel ? (double)condition->fuel / CONDITION_WHOLE : 1;
    row[TELEMETRY_FRONT_DAMAGE] = (double)condition->damage[CAR_FRONT] / CONDITION_WHOLE;
    row[TELEMETRY_REAR_DAMAGE] = (double)condition->damage[CAR_REAR] / CONDITION_WHOLE;
    row[TELEMETRY_TOW] = (double)condition->tow / TOW_STRONGEST;
    row[TELEMETRY_IN_PIT_LANE] = racer_is_in_pit_lane(now);
}

/* The last tick ends just past the line, but time and distance run on from this lap's start. */
bool telemetry_next(telemetry *self, double row[TELEMETRY_COLUMNS])
{
    proof_player *player = &self->player;
    if (!proof_step(player))
        return false;
    const racer *now = &player->racer;
    const car_controls *controls = &player->input.controls;
    racer_pose pose = racer_pose_of(now, player->road);
    int64_t distance_m_q16 = racer_distance_m_q16(now, player->road) -
                             (int64_t)self->start.lap.completed * player->road->length_m_q16;
    row[TELEMETRY_TIME_S] = lap_time_ms(player->tick, (uint32_t)self->start.lap.time_q12) / 1000.0;
    row[TELEMETRY_DISTANCE_M] = (double)distance_m_q16 / FIXED_ONE_Q16;
    row[TELEMETRY_OFFSET_M] = real(now->place.offset_m_q16);
    row[TELEMETRY_X_M] = real(pose.x_m_q16);
    row[TELEMETRY_Y_M] = real(pose.y_m_q16);
    row[TELEMETRY_Z_M] = real(pose.z_m_q16);
    row[TELEMETRY_SPEED_M_S] = real(pose.speed_m_s_q16);
    row[TELEMETRY_THROTTLE] = (double)controls->throttle / CONTROL_MAX_PEDAL;
    row[TELEMETRY_BRAKE] = (double)controls->brake / CONTROL_MAX_PEDAL;
    row[TELEMETRY_STEER] = (double)pose.steer / CONTROL_MAX_STEER;
    row[TELEMETRY_GEAR] = pose.gear;
    row[TELEMETRY_REVS] = pose.revs;
    row[TELEMETRY_FORWARD_G] = real(pose.accel_m_s2_q16) / G_M_S2;
    row[TELEMETRY_LATERAL_G] = real(pose.turn_rad_s_q16) * real(pose.speed_m_s_q16) / G_M_S2;
    row[TELEMETRY_SLIP_DEG] = pose.slip * DEGREES_PER_ANGLE;
    row[TELEMETRY_FRONT_SKID] = (pose.flags & POSE_FRONT_SKID) != 0;
    row[TELEMETRY_REAR_SKID] = (pose.flags & POSE_REAR_SKID) != 0;
    row[TELEMETRY_SURFACE] = now->car.surface;
    row[TELEMETRY_CONTACT] = (player->report.events & (RACER_HIT_CAR | RACER_HIT_BARRIER)) != 0;
    read_condition(now, row);
    return true;
}

/* Writes the same text as "%.*f", and returns its end. printf took nine tenths of an export's
 * time. */
static char *put_number(char *out, double value, int decimals)
{
    static const double scales[] = {1, 10, 100, 1000};
    char text[NUMBER_SIZE], *first = text + sizeof text;
    unsigned long long left = (unsigned long long)llrint(fabs(value) * scales[decimals]);
    for (int place = 0; left > 0 || place <= decimals; place++, left /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + left % 10);
    }
    if (signbit(value))
        *--first = '-';
    return mempcpy(out, first, (size_t)(text + sizeof text - first));
}

static void write_row(FILE *out, const double row[TELEMETRY_COLUMNS], bool as_json)
{
    char line[TELEMETRY_COLUMNS * CELL_SIZE], *end = line;
    for (size_t i = 0; i < TELEMETRY_COLUMNS; i++) {
        if (as_json)
            end = stpcpy(stpcpy(stpcpy(end, "\""), columns[i].name), "\": ");
        end = put_number(end, row[i], columns[i].decimals);
        *end++ = ',';
    }
    end[-1] = as_json ? '}' : '\n';
    fwrite(line, 1, (size_t)(end - line), out);
}

void telemetry_write(FILE *out, const track_road *road, const store_lap *lap, bool as_json)
{
    for (size_t i = 0; !as_json && i < TELEMETRY_COLUMNS; i++)
        fprintf(out, "%s%c", columns[i].name, i + 1 < TELEMETRY_COLUMNS ? ',' : '\n');
    telemetry ticks;
    telemetry_open(&ticks, road, lap);
    for (double row[TELEMETRY_COLUMNS]; telemetry_next(&ticks, row);) {
        if (as_json)
            fputs(ticks.player.tick == 1 ? "[\n{" : ",\n{", out);
        write_row(out, row, as_json);
    }
    if (as_json)
        fputs("\n]\n", out);
}
