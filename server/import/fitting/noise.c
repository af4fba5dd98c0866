#include "server/import/fitting/noise.h"

#include "server/import/geometry/curve.h"

#include <stdlib.h>

#define NOISE_MIN_POINTS 100
#define NOISE_FLOOR_M 0.05 /* Less is only the rounding of the file's numbers. */
#define NOISE_LEFT_M 0.45  /* Smoothing aims at this; averaging laps and ironing do the rest. */
#define MOST_DEVIATIONS 8
#define STEP_SPAN 8
#define LEAST_SPREAD 0.5
#define MAX_SPREAD 200
#define SPREAD_RATIO 0.75

/* Returns the scatter of the points, or 0 for a drawing. Noise makes a line zigzag, and is as large
 * along the road as across it. A drawing may zigzag too, but its spacing varies far more. */
static double estimate_noise_m(const line *path)
{
    if (path->count < NOISE_MIN_POINTS)
        return 0;
    double *across_m = line_allocate(2 * path->count, sizeof *across_m);
    double *along_m = across_m + path->count;
    ptrdiff_t count = 0, zigzags = 0;
    for (const line_point *at = path->points; at + 3 < path->points + path->count; at++) {
        vector in = vector_between(at, at + 1), on = vector_between(at + 1, at + 2);
        vector out = vector_between(at + 2, at + 3),
               along = vector_unit(vector_between(at, at + 3));
        vector jerk = {in.x - 2 * on.x + out.x, in.z - 2 * on.z + out.z};
        zigzags += vector_cross(in, on) * vector_cross(on, out) < 0 || vector_dot(in, on) < 0;
        across_m[count] = fabs(vector_cross(along, jerk));
        along_m[count++] = fabs(vector_dot(along, jerk));
    }
    /* The median third difference of white noise is three times its deviation. */
    double noise_m = 5 * zigzags > 2 * count ? line_median(across_m, count) / 3 : 0;
    if (noise_m > NOISE_FLOOR_M && line_median(along_m, count) / 3 > 4 * noise_m)
        noise_m = 0;
    free(across_m);
    return noise_m;
}

/* Weighted by distance, so that a standstill hardly counts. */
static double moving_step_m(const line *path)
{
    double sum = 0, sum_of_squares = 0;
    for (ptrdiff_t index = STEP_SPAN; index < path->count; index++) {
        double step_m =
            line_gap_m(&path->points[index - STEP_SPAN], &path->points[index]) / STEP_SPAN;
        sum += step_m;
        sum_of_squares += step_m * step_m;
    }
    return sum > 0 ? sum_of_squares / sum : 1;
}

/* How much of its own value a smoothed point keeps. */
static double own_weight(double spread)
{
    line pulse = {0};
    for (int index = 0; index < 16 * (spread + 1); index++)
        line_add(&pulse, (line_point){.at = {index == 0}});
    curve_smooth(&pulse, LINE_X, spread, true);
    double weight = pulse.points[0].at[LINE_X];
    line_free(&pulse);
    return weight;
}

/* Cross-validation: how badly the moving fixes are foretold by their neighbours alone. */
static double misfit(const line *path, double spread)
{
    line smooth = line_copy(path);
    curve_smooth(&smooth, LINE_X, spread, false);
    curve_smooth(&smooth, LINE_Z, spread, false);
    double sum = 0;
    for (ptrdiff_t index = STEP_SPAN; index + STEP_SPAN < path->count; index++) {
        vector miss = vector_between(&path->points[index], &smooth.points[index]);
        double moved_m =
            line_gap_m(&path->points[index - STEP_SPAN], &path->points[index + STEP_SPAN]);
        sum += vector_dot(miss, miss) * fmin(moved_m, 20);
    }
    line_free(&smooth);
    return sum / pow(1 - own_weight(spread), 2);
}

/* Smooths the noise away. Fixes come at even times, so the smoothing reaches less far in slow,
 * tight bends. It starts as wide as the noise needs, and narrows while that fits the points
 * better. */
static void calm_noise(line *path, double noise_m)
{
    double spread = fmin(pow(noise_m / NOISE_LEFT_M, 2) / 2.5, 28 / moving_step_m(path));
    spread = fmin(spread, fmin((double)path->count / 16, MAX_SPREAD));
    double best = spread > LEAST_SPREAD ? misfit(path, spread) : 0;
    while (spread > LEAST_SPREAD) {
        double narrower = misfit(path, spread * SPREAD_RATIO);
        if (narrower > best)
            break;
        best = narrower;
        spread *= SPREAD_RATIO;
    }
    line raw = line_copy(path);
    for (int field = LINE_X; field <= LINE_HEIGHT; field++)
        curve_smooth(path, field, spread, false);
    /* Fixes beside a gap in the log would be dragged into it. */
    for (ptrdiff_t index = 0; index < path->count; index++) {
        vector back = vector_between(&path->points[index], &raw.points[index]);
        if (vector_length(back) > MOST_DEVIATIONS * noise_m)
            line_move(&path->points[index], back,
                      1 - MOST_DEVIATIONS * noise_m / vector_length(back));
    }
    line_free(&raw);
}

/* Creeping about at a standstill leaves steps that lead backwards. */
static void drop_backward_steps(line *path, double within_m)
{
    ptrdiff_t kept = 0;
    for (ptrdiff_t index = 0; index < path->count; index++) {
        const line_point point = path->points[index];
        while (kept >= 2) {
            vector in = vector_between(&path->points[kept - 2], &path->points[kept - 1]);
            vector out = vector_between(&path->points[kept - 1], &point);
            if (fmin(vector_length(in), vector_length(out)) > within_m ||
                vector_dot(vector_unit(in), vector_unit(out)) > -0.3)
                break;
            kept--;
        }
        if (kept == 0 || line_gap_m(&path->points[kept - 1], &point) >= NOISE_LEAST_STEP_M)
            path->points[kept++] = point;
    }
    path->count = kept;
}

double noise_remove(line *path)
{
    line_thin(path, 1e-3);
    double noise_m = estimate_noise_m(path);
    if (noise_m > NOISE_FLOOR_M)
        calm_noise(path, noise_m);
    else
        noise_m = 0;
    line_thin(path, clamped(2 * noise_m, NOISE_LEAST_STEP_M, 6));
    drop_backward_steps(path, noise_m > 0 ? 12 : 4);
    return noise_m;
}
