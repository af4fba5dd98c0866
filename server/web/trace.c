#include "server/web/trace.h"

#include <math.h>
#include <string.h>

#include "server/proofs/telemetry.h"
#include "server/web/handlers.h"

static const struct {
    const char *name;
    int column;
} channels[TRACE_CHANNELS] = {
    {"time_s", TELEMETRY_TIME_S},     {"speed_m_s", TELEMETRY_SPEED_M_S},
    {"throttle", TELEMETRY_THROTTLE}, {"brake", TELEMETRY_BRAKE},
    {"steer", TELEMETRY_STEER},       {"gear", TELEMETRY_GEAR},
};

static double distance_at_m(const track_road *road, size_t step)
{
    return road->length_m_q16 / 65536.0 * (double)step / TRACE_STEPS;
}

/* A car that spins passes a place more than once: the first time counts. */
static void sample(lap_trace *trace, const track_road *road, const store_lap *lap)
{
    telemetry ticks;
    telemetry_open(&ticks, road, lap);
    double row[TELEMETRY_COLUMNS] = {0}, before_m = 0, before_s = 0;
    for (size_t step = 0; step <= TRACE_STEPS; step++) {
        double wanted_m = distance_at_m(road, step);
        for (bool driving = true; driving && row[TELEMETRY_DISTANCE_M] <= wanted_m;) {
            before_m = row[TELEMETRY_DISTANCE_M];
            before_s = row[TELEMETRY_TIME_S];
            driving = telemetry_next(&ticks, row);
        }
        for (trace_channel channel = 0; channel < TRACE_CHANNELS; channel++)
            trace->values[channel][step] = row[channels[channel].column];
        double moved_m = row[TELEMETRY_DISTANCE_M] - before_m;
        if (moved_m > 0)
            trace->values[TRACE_TIME_S][step] =
                before_s + (row[TELEMETRY_TIME_S] - before_s) * (wanted_m - before_m) / moved_m;
    }
    trace->values[TRACE_TIME_S][TRACE_STEPS] = lap->lap.lap_ms / 1000.0;
}

static bool add_lap(void *context, const store_lap *lap)
{
    trace_pair *pair = context;
    const char *cause = pair->audit.why;
    if (audit_lap(&pair->audit, lap) == AUDIT_VERIFIED) {
        const track_road *road =
            audit_road_of(&pair->audit, lap->lap.course, lap->course, lap->course_bytes);
        cause = "it was driven on another course";
        if (!pair->road || road == pair->road) {
            pair->road = road;
            sample(&pair->laps[pair->count++], road, lap);
            return false;
        }
    }
    snprintf(pair->why, sizeof pair->why, "Lap %lld cannot be drawn: %s.", (long long)lap->lap_id,
             cause);
    return false;
}

void trace_laps(web_visit *visit, trace_pair *pair, int64_t first_id, int64_t second_id)
{
    const int64_t ids[] = {first_id, second_id};
    store *db = visit_store(visit);
    for (size_t i = 0; db && i < 2 && ids[i] && pair->count == i; i++) {
        store_result found = store_visit_laps(db, ids[i], true, add_lap, pair);
        if (found == STORE_FAILED)
            visit_fail_store(visit);
        else if (found == STORE_MISSING)
            snprintf(pair->why, sizeof pair->why, "There is no lap %lld.", (long long)ids[i]);
    }
}

static json_t *thousandths(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static json_t *describe_trace(const lap_trace *trace, int64_t lap_id)
{
    json_t *lap = json_pack("{sI}", "lap_id", (json_int_t)lap_id);
    for (trace_channel channel = 0; channel < TRACE_CHANNELS; channel++) {
        json_t *values = json_array();
        for (size_t step = 0; step <= TRACE_STEPS; step++)
            json_array_append_new(values, thousandths(trace->values[channel][step]));
        json_object_set_new(lap, channels[channel].name, values);
    }
    return lap;
}

void api_compare(web_visit *visit)
{
    trace_pair pair = {0};
    trace_laps(visit, &pair, visit->filter.lap_id, visit->versus);
    if (!visit->filter.lap_id) {
        visit_fail(visit, STATUS_BAD, "Give a lap's number as \"lap\".");
    } else if (pair.why[0]) {
        visit_fail(visit, STATUS_MISSING, "%s", pair.why);
    } else if (pair.road) {
        json_t *distances = json_array(), *laps = json_array();
        for (size_t step = 0; step <= TRACE_STEPS; step++)
            json_array_append_new(distances, thousandths(distance_at_m(pair.road, step)));
        for (size_t i = 0; i < pair.count; i++)
            json_array_append_new(
                laps, describe_trace(&pair.laps[i], i ? visit->versus : visit->filter.lap_id));
        visit_send_json(visit, json_pack("{so so}", "distance_m", distances, "laps", laps));
    }
    audit_close(&pair.audit);
}
