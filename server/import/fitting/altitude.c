#include "server/import/fitting/altitude.h"

#include "server/import/geometry/curve.h"
#include "server/import/geometry/nearby.h"

#include <stdlib.h>

#define LEAST_FIXES 24
#define ON_LAP_M 14.0
#define RING_STEP_M 4.0
#define STRETCH_M 50.0
#define LEAST_STRETCHES 12
#define MAX_STRETCHES 600
#define LEAST_ROUGHNESS_M 0.1
#define MAX_NOISE_SPREAD_M 9.0 /* Heights that spread more than this are hills, however rough. */
#define MEDIAN_MISS 0.83       /* The roughness of errors with a deviation of 1. */
#define HILLS_OVER_NOISE 4.0

typedef struct {
    double count, sum, sum_of_squares;
} sample;

/* The lap in equal stretches. Each pass along one gives it a height. */
typedef struct {
    sample passes[MAX_STRETCHES];
    int count;
} stretches;

static void sample_add(sample *values, double value)
{
    values->count++;
    values->sum += value;
    values->sum_of_squares += value * value;
}

static double mean_of(const sample *values)
{
    return values->sum / values->count;
}

static double scatter_of(const sample *values)
{
    return values->count > 0 ? fmax(values->sum_of_squares - values->sum * mean_of(values), 0) : 0;
}

/* How far a fix's height usually is from the slope between the fixes `reach` before and after. */
static double roughness_m(const line *fixes, ptrdiff_t reach)
{
    double *misses_m = line_allocate(fixes->count, sizeof *misses_m);
    ptrdiff_t count = 0;
    for (ptrdiff_t index = reach; index + reach < fixes->count; index++) {
        const line_point *at = &fixes->points[index];
        const double before_m = line_gap_m(at - reach, at);
        const double span_m = before_m + line_gap_m(at, at + reach);
        if (span_m > 0 && (reach > 1 || span_m < 3 * STRETCH_M))
            misses_m[count++] =
                fabs(at->at[LINE_HEIGHT] -
                     line_between(at - reach, at + reach, before_m / span_m).at[LINE_HEIGHT]);
    }
    const double median_m = 2 * count > fixes->count ? line_median(misses_m, count) : 0;
    free(misses_m);
    return median_m;
}

/* The nearest point of the lap, or -1. */
static ptrdiff_t place_on_lap(const nearby *grid, const line_point *fix)
{
    const line_point *points = grid->path->points;
    int32_t near[NEARBY_MOST];
    ptrdiff_t best = -1;
    for (int count = nearby_find(grid, fix, near); count-- > 0;)
        if (best < 0 || line_gap_m(fix, &points[near[count]]) < line_gap_m(fix, &points[best]))
            best = near[count];
    return best;
}

static void gather(stretches *lap, const line *fixes, const line *ring)
{
    line even = curve_through(ring, true, RING_STEP_M, 2.5);
    curve_respace(&even, RING_STEP_M, 0);
    nearby grid = nearby_of(&even, ON_LAP_M, 1);
    lap->count =
        (int)clamped(line_length_m(&even, true) / STRETCH_M, LEAST_STRETCHES, MAX_STRETCHES);
    sample *latest = line_allocate(lap->count, sizeof *latest);
    int *entered = line_allocate(lap->count, sizeof *entered), moves = 0, last = 0;
    for (ptrdiff_t index = 0; index < fixes->count; index++) {
        const ptrdiff_t place = place_on_lap(&grid, &fixes->points[index]);
        if (place < 0)
            continue;
        const int here = (int)(place * lap->count / even.count);
        /* Dithering over the join between two stretches is no new pass. */
        moves += (int)remainder(here - last, lap->count);
        last = here;
        if (latest[here].count > 0 && abs(moves - entered[here]) > lap->count / 2) {
            sample_add(&lap->passes[here], mean_of(&latest[here]));
            latest[here] = (sample){0};
        }
        entered[here] = moves;
        sample_add(&latest[here], fixes->points[index].at[LINE_HEIGHT]);
    }
    for (int here = 0; here < lap->count; here++)
        if (latest[here].count > 0)
            sample_add(&lap->passes[here], mean_of(&latest[here]));
    free(latest);
    free(entered);
    nearby_free(&grid);
    line_free(&even);
}

/* The heights of the stretches, averaged `group` at a time. Returns how many there are. */
static int profile_of(const stretches *lap, int group, double *heights_m)
{
    int count = 0;
    for (int first = 0; first + group <= lap->count; first += group) {
        sample heights = {0};
        for (const sample *at = lap->passes + first; at < lap->passes + first + group; at++)
            if (at->count > 0)
                sample_add(&heights, mean_of(at));
        if (heights.count > 0)
            heights_m[count++] = mean_of(&heights);
    }
    return count;
}

/* Whether the heights have real slopes. A slope carries on from one stretch to the next, at some
 * scale, while noise is as likely to turn back. */
static bool has_slopes(const stretches *lap)
{
    double heights_m[MAX_STRETCHES];
    for (int group = 1; lap->count / group >= LEAST_STRETCHES / 2; group *= 2) {
        const int count = profile_of(lap, group, heights_m);
        double alike = 0, all = 0;
        for (int index = 0; index < count; index++) {
            const double rise_m = heights_m[(index + 1) % count] - heights_m[index];
            alike += rise_m * (heights_m[(index + 2) % count] - heights_m[(index + 1) % count]);
            all += rise_m * rise_m;
        }
        if (count >= LEAST_STRETCHES / 2 && alike > all * (0.25 + 1.2 / sqrt(count)))
            return true;
    }
    return false;
}

/* One lap has no other to be compared with, so the noise must show between its fixes. */
static bool is_one_noisy_pass(const stretches *lap, const line *fixes, double spread_m2)
{
    const double rough_m = roughness_m(fixes, 1);
    const double fixes_in_stretch = fmax((double)fixes->count / lap->count, 1);
    if (rough_m < LEAST_ROUGHNESS_M || has_slopes(lap))
        return false;
    /* An error that drifts grows with distance, and could make any shape of hill. An error that
     * does not drift averages away. */
    const bool drifts = roughness_m(fixes, (ptrdiff_t)fmax(fixes_in_stretch, 4)) > 1.45 * rough_m;
    return drifts ||
           spread_m2 < HILLS_OVER_NOISE * pow(rough_m / MEDIAN_MISS, 2) / fixes_in_stretch;
}

static bool shows_only_noise(const stretches *lap, const line *fixes)
{
    sample places = {0};
    double passes = 0, scatter_m2 = 0;
    for (const sample *at = lap->passes; at < lap->passes + lap->count; at++) {
        if (at->count > 0)
            sample_add(&places, mean_of(at));
        passes += at->count;
        scatter_m2 += scatter_of(at);
    }
    if (places.count < LEAST_STRETCHES / 2.0)
        return false;
    const double spread_m2 = scatter_of(&places) / places.count;
    if (spread_m2 == 0 || spread_m2 > MAX_NOISE_SPREAD_M * MAX_NOISE_SPREAD_M)
        return false;
    if (passes < 1.5 * places.count)
        return is_one_noisy_pass(lap, fixes, spread_m2);
    /* Hills are the same on every lap. So the spread along the lap is compared with the noise that
     * is left after averaging the laps. */
    const double left_m2 = scatter_m2 / (passes - places.count) / (passes / places.count);
    return spread_m2 < HILLS_OVER_NOISE * left_m2;
}

bool altitude_is_noise(const import_source *source, const line *ring)
{
    if (!source->in_degrees || source->points.count < LEAST_FIXES ||
        isnan(ring->points[0].at[LINE_HEIGHT]))
        return false;
    source_metres fixes = source_in_metres(source);
    line_thin(&fixes.points, 1e-3); /* Loggers repeat a fix until the next one comes. */
    stretches lap = {0};
    gather(&lap, &fixes.points, ring);
    const bool is_noise = shows_only_noise(&lap, &fixes.points);
    line_free(&fixes.points);
    return is_noise;
}
