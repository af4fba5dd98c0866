#include "tests/support/courses.h"

#include "common/math/random.h"
#include "common/track/digest.h"
#include "server/import/import.h"
#include "server/store/store.h"
#include "tests/support/require.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WAVES 6
#define POINT_STEP_M 4
#define TIGHTEST_M 11

test_course *test_course_from_wire(const uint8_t *wire, size_t wire_bytes)
{
    course decoded;
    const char *why = "";
    bool is_good = course_decode(&decoded, wire, wire_bytes, &why);
    require(is_good, why);
    const size_t sample_bytes = road_bytes(&decoded);
    test_course *made = malloc(sizeof *made + sample_bytes + wire_bytes);
    require(made != NULL, "out of memory");
    uint8_t *copy = memcpy((uint8_t *)(made + 1) + sample_bytes, wire, wire_bytes);
    course_decode(&made->course, copy, wire_bytes, &why);
    road_build(&made->road, &made->course, made + 1, sample_bytes);
    course_digest(wire, wire_bytes, made->digest);
    return made;
}

void test_course_store(const test_course *made, store *db, const char *name)
{
    store_course kept = {.length_m = (uint32_t)made->course.length_m_q16 >> 16,
                         .bytes = (uint8_t *)made->course.wire,
                         .byte_count = made->course.wire_bytes};
    snprintf(kept.name, sizeof kept.name, "%s", name);
    memcpy(kept.digest, made->digest, sizeof kept.digest);
    require(store_add_track(db, &kept, NULL), store_why(db));
}

void test_course_free(test_course *made)
{
    free(made);
}

/* Frees the source, which is NULL if `why` already says what went wrong. */
static test_course *fit(import_source *source, char *why, size_t why_bytes)
{
    import_track track;
    require(source && import_fit(source, &track, why, why_bytes), why);
    import_source_free(source);
    return test_course_from_wire(track.wire, track.wire_bytes);
}

test_course *test_course_load(const char *name_or_file)
{
    import_track track;
    char why[512];
    if (import_shipped(name_or_file, &track))
        return test_course_from_wire(track.wire, track.wire_bytes);
    return fit(import_read_file(name_or_file, NULL, why, sizeof why), why, sizeof why);
}

static void add_knot(course_knot *knots, uint32_t *count, double x_m, double z_m, double turns,
                     uint8_t handle_q9)
{
    require(*count < COURSE_MAX_KNOTS, "the oval is too large");
    knots[(*count)++] = (course_knot){.x_m_q8 = (int32_t)lround(x_m * 256),
                                      .z_m_q8 = (int32_t)lround(z_m * 256),
                                      .heading = (uint16_t)lround(turns * 65536),
                                      .handle_q9 = {handle_q9, handle_q9}};
}

/* Made of knots, not fitted, so that its straights and its radius are exact. */
test_course *test_course_oval(int straight_m, int radius_m)
{
    course_knot knots[COURSE_MAX_KNOTS];
    uint32_t count = 0;
    const int straights = (straight_m + 159) / 160, arcs = 4 + radius_m / 20;
    const double half_m = straight_m / 2.0;
    const uint8_t arc_handle_q9 = (uint8_t)lround(512 / (3 * pow(cos(M_PI / arcs / 4), 2)));
    for (int half = 0, sign = 1; half < 2; half++, sign = -1) {
        for (int piece = 0; piece < straights; piece++)
            add_knot(knots, &count, -sign * radius_m, sign * half_m * piece / straights, half / 2.0,
                     171);
        for (int piece = 0; piece < arcs; piece++)
            add_knot(knots, &count, -sign * radius_m * cos(M_PI * piece / arcs),
                     sign * (half_m + radius_m * sin(M_PI * piece / arcs)),
                     (half + (double)piece / arcs) / 2, arc_handle_q9);
        for (int piece = straights; piece > 0; piece--)
            add_knot(knots, &count, sign * radius_m, sign * half_m * piece / straights,
                     (half + 1) / 2.0, 171);
    }
    const course_station width = {6 * 8, 1}, runoff = {10 * 8, 1};
    const course_profile profiles[] = {{&width, 1}, {&width, 1}, {&runoff, 1}, {&runoff, 1}};
    uint8_t wire[COURSE_MAX_WIRE_BYTES];
    return test_course_from_wire(wire, course_encode(knots, count, profiles, wire));
}

/* A ring or a figure of eight whose distance from the middle is varied by waves. That never makes
 * it cross itself anew. */
typedef struct {
    bool is_eight;
    double mirror;
    double cycles[WAVES], size[WAVES], phase[WAVES];
} shape;

static double uniform(uint32_t *state, double low, double high)
{
    return low + (high - low) * random_next(state) / 4294967296.0;
}

static shape random_shape(uint32_t *state, int length_m, unsigned features)
{
    shape made = {.is_eight = features & TEST_COURSE_CROSSOVER,
                  .mirror = random_below(state, 2) ? 1 : -1};
    for (int wave = 0; wave < WAVES; wave++) {
        double wavelength_m = 110 * pow(1.55, wave) * uniform(state, 0.85, 1.15);
        made.cycles[wave] = fmax(round(length_m / wavelength_m), 2);
        made.size[wave] = fmin(uniform(state, 0.3, wave < 2 ? 0.5 : 1) / made.cycles[wave],
                               length_m < 1000 ? 0.04 : 0.14);
        made.phase[wave] = uniform(state, 0, 2 * M_PI);
    }
    return made;
}

static void shape_at(const shape *form, double angle, double *x, double *z)
{
    double reach = 1;
    for (int wave = 0; wave < WAVES; wave++)
        reach += form->size[wave] * sin(form->cycles[wave] * angle + form->phase[wave]);
    *x = form->mirror * reach * cos(angle);
    *z = reach * (form->is_eight ? 0.55 * sin(2 * angle) : 0.75 * sin(angle));
}

/* The shape's length and its tightest radius, before scaling. */
static double measure_shape(const shape *form, int count, double *radius)
{
    double length = 0, x[3] = {0}, z[3] = {0};
    *radius = INFINITY;
    for (int index = -2; index < count; index++) {
        memmove(x, x + 1, 2 * sizeof *x);
        memmove(z, z + 1, 2 * sizeof *z);
        shape_at(form, 2 * M_PI * index / count, &x[2], &z[2]);
        if (index < 0)
            continue;
        double in = hypot(x[1] - x[0], z[1] - z[0]), out = hypot(x[2] - x[1], z[2] - z[1]);
        double cross = (x[1] - x[0]) * (z[2] - z[1]) - (z[1] - z[0]) * (x[2] - x[1]);
        *radius = fmin(*radius, in * out * (in + out) / 2 / fmax(fabs(cross), 1e-30));
        length += out;
    }
    return length;
}

char *test_course_random_csv(uint32_t seed, int length_m, unsigned features)
{
    uint32_t state = random_mix(seed);
    shape form = random_shape(&state, length_m, features);
    const int count = length_m / POINT_STEP_M;
    double scale_m, radius, x, z;
    for (int calmed = 0;; calmed++) {
        scale_m = length_m / measure_shape(&form, count, &radius);
        if (radius * scale_m >= TIGHTEST_M || calmed == 10)
            break;
        for (int wave = 0; wave < WAVES; wave++)
            form.size[wave] *= 0.85;
    }
    const double phase = uniform(&state, 0, 2 * M_PI);
    const double hills = ceil(length_m / 700.0), swells = ceil(length_m / 400.0);
    const double hill_m = features & TEST_COURSE_HILLS ? 0.008 * length_m / hills : 0;

    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    require(out != NULL, "out of memory");
    fputs("x_m,y_m,w_tr_right_m,w_tr_left_m,height_m\n", out);
    for (int index = 0; index < count; index++) {
        const double angle = 2 * M_PI * index / count;
        shape_at(&form, angle, &x, &z);
        fprintf(out, "%.3f,%.3f,%.2f,%.2f,%.3f\n", x * scale_m, z * scale_m,
                5.5 + sin(swells * angle + phase), 5.5 + cos(swells * angle - phase),
                hill_m * (1 + sin(hills * angle + phase)));
    }
    fclose(out);
    return text;
}

test_course *test_course_random(uint32_t seed, int length_m, unsigned features)
{
    char *text = test_course_random_csv(seed, length_m, features), why[512];
    import_source *source = import_read_text("random", text, strlen(text), NULL, why, sizeof why);
    free(text);
    return fit(source, why, sizeof why);
}
