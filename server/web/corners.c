#include "server/web/corners.h"

#include <math.h>

#include "server/web/outline.h"

enum { MOST_CORNERS = 99, WIDEST_RADIUS_M = 300, LEAST_TURN_DEG = 20 };

typedef struct {
    size_t step; /* Of the trace, half way round it. */
    bool turns_right;
} corner;

static int side_at(const track_road *road, uint32_t sample)
{
    int curvature_q16 = road->samples[sample].curvature_per_m_q16;
    return (curvature_q16 > 65536 / WIDEST_RADIUS_M) - (curvature_q16 < -65536 / WIDEST_RADIUS_M);
}

static size_t find_corners(const track_road *road, corner found[MOST_CORNERS])
{
    size_t count = 0;
    for (uint32_t sample = 0; sample < road->sample_count && count < MOST_CORNERS;) {
        int side = side_at(road, sample);
        double turn_rad = 0, moment = 0;
        for (; sample < road->sample_count && side_at(road, sample) == side; sample++) {
            double part_rad =
                road->samples[sample].curvature_per_m_q16 / 65536.0 * road->spacing_m_q16 / 65536;
            turn_rad += part_rad;
            moment += part_rad * sample;
        }
        if (side && fabs(turn_rad) * 180 / M_PI >= LEAST_TURN_DEG)
            found[count++] =
                (corner){(size_t)(moment / turn_rad * TRACE_STEPS / road->sample_count), side > 0};
    }
    return count;
}

/* A corner lasts until the braking for the next, since its exit decides the straight. */
static size_t end_of(const lap_trace *lap, const corner *this_one, const corner *next)
{
    size_t fastest = this_one->step;
    for (size_t step = this_one->step; step < next->step; step++)
        if (lap->values[TRACE_SPEED_M_S][step] > lap->values[TRACE_SPEED_M_S][fastest])
            fastest = step;
    return fastest;
}

static json_int_t slowest_km_h(const lap_trace *lap, size_t first, size_t last)
{
    double slowest_m_s = INFINITY;
    for (size_t step = first; step <= last; step++)
        slowest_m_s = fmin(slowest_m_s, lap->values[TRACE_SPEED_M_S][step]);
    return lround(slowest_m_s * 3.6);
}

static json_int_t behind_ms(const trace_pair *pair, size_t step)
{
    return step ? lround(1000 * trace_behind_s(pair, step)) : 0;
}

json_t *corners_of(const trace_pair *pair)
{
    corner found[MOST_CORNERS];
    size_t count = find_corners(pair->road, found);
    json_t *rows = json_array();
    for (size_t i = 0, first = 0, last; i < count; i++, first = last) {
        last = i + 1 < count ? end_of(&pair->laps[0], &found[i], &found[i + 1]) : TRACE_STEPS;
        double share = (double)found[i].step / TRACE_STEPS;
        json_t *row = json_pack("{sI ss sf so sI}", "number", (json_int_t)i + 1, "way",
                                found[i].turns_right ? "right" : "left", "percent", 100 * share,
                                "place", outline_beside(pair->road, share, !found[i].turns_right),
                                "a_km_h", slowest_km_h(&pair->laps[0], first, last));
        if (pair->count == 2) {
            json_int_t loss_ms = behind_ms(pair, last) - behind_ms(pair, first);
            json_object_update_new(row, json_pack("{sI sI sb}", "b_km_h",
                                                  slowest_km_h(&pair->laps[1], first, last),
                                                  "loss_ms", loss_ms, "gained", loss_ms < 0));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}
