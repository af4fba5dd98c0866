#include "server/import/geometry/curve.h"

#include <stdlib.h>

#define EASE_ROUNDS 100
#define SWELL_REACH 14 /* Points either side of a tight one that may have to give way. */
#define SWELL_ROUNDS 30
#define SWELL_SPREAD 2.6
#define SWELL_M 0.3

/* The longer chord is more likely to be a straight, so the tangent keeps nearer to it. */
static vector tangent_at(const line *path, ptrdiff_t index, bool closed)
{
    vector in = vector_between(line_at(path, index - 1), line_at(path, index));
    vector out = vector_between(line_at(path, index), line_at(path, index + 1));
    if (!closed && (index == 0 || index == path->count - 1))
        return vector_unit(index == 0 ? out : in);
    const double lean = sqrt(vector_length(in) / vector_length(out));
    return vector_unit((vector){in.x * lean + out.x, in.z * lean + out.z});
}

/* How one end's tangent pulls the curve off its chord: a Hermite term that dies out at `reach_m`.
 */
typedef struct {
    vector pull;
    double reach_m;
} end_pull;

static end_pull pull_of(vector tangent, vector along, double chord_m, double bulge_m)
{
    double speed = 2 / (1 + fmax(vector_dot(tangent, along), 0)); /* That of a circle's arc. */
    double aside = fabs(vector_cross(along, tangent)) * speed;
    return (end_pull){{tangent.x * speed - along.x, tangent.z * speed - along.z},
                      aside * chord_m > 4 * bulge_m ? 4 * bulge_m / aside : chord_m};
}

static double pull_share(const end_pull *end, double from_end_m)
{
    double left = fmax(1 - from_end_m / end->reach_m, 0);
    return from_end_m * left * left;
}

line curve_through(const line *path, bool closed, double step_m, double bulge_m)
{
    line curve = {0};
    for (ptrdiff_t index = 0; index < path->count - !closed; index++) {
        const line_point *from = line_at(path, index), *to = line_at(path, index + 1);
        const double chord_m = line_gap_m(from, to), steps = ceil(chord_m / step_m);
        const vector along = vector_unit(vector_between(from, to));
        end_pull first = pull_of(tangent_at(path, index, closed), along, chord_m, bulge_m);
        end_pull last = pull_of(tangent_at(path, index + 1, closed), along, chord_m, bulge_m);
        for (ptrdiff_t step = 0; step < (ptrdiff_t)steps; step++) {
            double fraction = (double)step / steps;
            line_point point = line_between(from, to, fraction);
            line_move(&point, first.pull, pull_share(&first, fraction * chord_m));
            line_move(&point, last.pull, -pull_share(&last, (1 - fraction) * chord_m));
            line_add(&curve, point);
        }
    }
    if (!closed)
        line_add(&curve, *line_at(path, -1));
    return curve;
}

/* On the arc rather than the chord, or every respacing would shrink the bends. */
static line_point point_on_arc(const line *path, ptrdiff_t index, double fraction)
{
    const line_point *from = line_at(path, index), *to = line_at(path, index + 1);
    vector in = vector_between(line_at(path, index - 1), from), chord = vector_between(from, to);
    vector out = vector_between(to, line_at(path, index + 2));
    double spread_m = (vector_length(in) + vector_length(out)) / 2 + vector_length(chord);
    double turn_per_m = vector_cross(vector_unit(in), vector_unit(out)) / fmax(spread_m, 1e-9);
    line_point point = line_between(from, to, fraction);
    line_move(&point, (vector){-chord.z, chord.x},
              turn_per_m * vector_length(chord) * fraction * (1 - fraction) / 2);
    return point;
}

void curve_respace(line *path, double step_m, double start_m)
{
    const double length_m = line_length_m(path, true), steps = fmax(round(length_m / step_m), 8);
    double ahead_m = start_m - length_m * floor(start_m / length_m);
    line even = {0};
    for (ptrdiff_t index = 0; even.count < (ptrdiff_t)steps; index++) {
        double chord_m = line_gap_m(line_at(path, index), line_at(path, index + 1));
        while (ahead_m < chord_m && even.count < (ptrdiff_t)steps) {
            line_add(&even, point_on_arc(path, index, ahead_m / chord_m));
            ahead_m += length_m / steps;
        }
        ahead_m -= chord_m;
    }
    line_replace(path, even);
}

/* Past an open line's ends, the values carry on as their mirror image through the end point. */
static double value_at(const double *values, ptrdiff_t count, ptrdiff_t index, bool closed)
{
    if (closed || (index >= 0 && index < count))
        return values[line_wrap(index, count)];
    ptrdiff_t end = index < 0 ? 0 : count - 1;
    return 2 * values[end] - values[line_wrap(2 * end - index, count)];
}

/* Three running means, whose ends count in part so that any spread can be had, make a Gaussian. */
static void blur(double *values, ptrdiff_t count, double spread, bool closed)
{
    const double variance = spread * spread / 3, whole = floor((sqrt(12 * variance + 1) - 1) / 2);
    const double end_weight = (2 * whole + 1) * (variance - whole * (whole + 1) / 3) /
                              (2 * ((whole + 1) * (whole + 1) - variance));
    const ptrdiff_t half = (ptrdiff_t)whole, pad = half + 1;
    double *padded = line_allocate(count + 2 * pad, sizeof *padded), *copy = padded + pad;
    for (int pass = 0; pass < 3; pass++) {
        for (ptrdiff_t index = -pad; index < count + pad; index++)
            copy[index] = value_at(values, count, index, closed);
        double sum = 0;
        for (ptrdiff_t index = -half; index <= half; index++)
            sum += copy[index];
        for (ptrdiff_t index = 0; index < count; index++) {
            values[index] = (sum + end_weight * (copy[index - pad] + copy[index + pad])) /
                            (2 * (whole + end_weight) + 1);
            sum += copy[index + pad] - copy[index - half];
        }
    }
    free(padded);
}

/* Blurs, and then puts back a blur of what that took away. */
void curve_smooth(line *path, int field, double spread, bool closed)
{
    double *smooth = line_allocate(2 * path->count, sizeof *smooth), *lost = smooth + path->count;
    for (ptrdiff_t index = 0; index < path->count; index++)
        smooth[index] = path->points[index].at[field];
    blur(smooth, path->count, spread, closed);
    for (ptrdiff_t index = 0; index < path->count; index++)
        lost[index] = path->points[index].at[field] - smooth[index];
    blur(lost, path->count, spread, closed);
    for (ptrdiff_t index = 0; index < path->count; index++)
        path->points[index].at[field] = smooth[index] + lost[index];
    free(smooth);
}

static line smoothed_copy(const line *path, double spread)
{
    line smooth = line_copy(path);
    curve_smooth(&smooth, LINE_X, spread, true);
    curve_smooth(&smooth, LINE_Z, spread, true);
    return smooth;
}

/* Moves each point its share of the way to the smoothed line. Blurring the shares avoids kinks. */
static void blend_towards(line *path, const line *smooth, double *share, double spread)
{
    blur(share, path->count, spread, true);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        line_point *point = &path->points[index];
        line_move(point, vector_between(point, &smooth->points[index]), share[index]);
    }
}

/* Takes as much of a smoothed copy as stays near `original`. */
static void iron_at_spread(line *path, const line *original, double spread, double tolerance_m)
{
    line smooth = smoothed_copy(path, spread);
    double *share = line_allocate(path->count, sizeof *share);
    for (ptrdiff_t index = 0; index < path->count; index++)
        share[index] = 1;
    const ptrdiff_t reach = (ptrdiff_t)(2 * spread);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        double off_m = line_gap_m(&original->points[index], &smooth.points[index]);
        double most = clamped(2 - 2 * off_m / tolerance_m, 0, 1);
        for (ptrdiff_t near = index - reach; most < 1 && near <= index + reach; near++) {
            double *other = &share[line_wrap(near, path->count)];
            *other = *other < most ? *other : most;
        }
    }
    blend_towards(path, &smooth, share, spread);
    free(share);
    line_free(&smooth);
}

void curve_iron(line *path, double tolerance_m)
{
    line original = line_copy(path);
    for (int spread = 2; spread <= 32; spread *= 2)
        iron_at_spread(path, &original, spread, tolerance_m);
    line_free(&original);
}

/* Marks with a share of 1 every point within `reach` of a bend that is too tight. Returns a point
 * of such a bend, or -1. */
static ptrdiff_t mark_tight(const line *path, double radius_m, ptrdiff_t reach, double *share)
{
    ptrdiff_t tight = -1;
    for (ptrdiff_t index = 0; index < path->count; index++) {
        vector in = vector_between(line_at(path, index - 1), line_at(path, index));
        vector out = vector_between(line_at(path, index), line_at(path, index + 1));
        vector swerve = {out.x - in.x, out.z - in.z};
        if (vector_length(swerve) * radius_m <= vector_dot(in, out))
            continue;
        tight = index;
        for (ptrdiff_t near = index - reach; near <= index + reach; near++)
            share[line_wrap(near, path->count)] = 1;
    }
    return tight;
}

/* Pushes each marked hairpin outwards, legs and all. An ordinary corner is left to be cut. */
static void swell(line *path, const double *marked)
{
    double *right_m = line_allocate(path->count, sizeof *right_m);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        double turn_rad = 0;
        for (ptrdiff_t near = -SWELL_REACH; marked[index] > 0 && near < SWELL_REACH; near++)
            turn_rad += line_turn_rad(path, index + near);
        right_m[index] = -copysign(SWELL_M, turn_rad) * clamped(fabs(turn_rad) - 1.5, 0, 1);
    }
    blur(right_m, path->count, 4, true);
    line before = line_copy(path);
    for (ptrdiff_t index = 0; index < path->count; index++) {
        vector along = line_direction(&before, index);
        line_move(&path->points[index], (vector){along.z, -along.x}, right_m[index]);
    }
    line_free(&before);
    free(right_m);
}

/* Smoothing alone would draw a hairpin back to where its legs part, and swelling alone would push
 * it out. In small rounds together, they leave it where it was drawn. Wider smoothing then
 * finishes what is left. */
ptrdiff_t curve_ease(line *path, double radius_m)
{
    ptrdiff_t tight = 0;
    for (int round = 0; round < EASE_ROUNDS && tight >= 0; round++) {
        const double spread =
            fmin(2 + 0.3 * round, SWELL_SPREAD) + 0.3 * fmax(round - SWELL_ROUNDS, 0);
        double *share = line_allocate(path->count, sizeof *share);
        tight = mark_tight(path, radius_m, (ptrdiff_t)fmax(3 * spread, SWELL_REACH), share);
        if (tight >= 0 && round + 1 < EASE_ROUNDS) {
            swell(path, share);
            line smooth = smoothed_copy(path, spread);
            blend_towards(path, &smooth, share, spread);
            line_free(&smooth);
            curve_respace(path, 1, 0);
        }
        free(share);
    }
    return tight;
}
