/* A known lap, cut up and hidden among other lines, comes back whole or not at all. */
#include "common/math/fixed.h"
#include "common/math/random.h"
#include "tests/support/effort.h"
#include "tests/unit/tracks/atlas.h"

#define USUAL_SEEDS 16
#define STEP_SAMPLES 6

typedef enum { MARKED_NOT, MARKED_BY_ROLES, MARKED_BY_TAGS, MARKINGS } marking;

static const struct {
    const char *forward, *backward, *pit, *link, *fence;
} words[MARKINGS] = {
    {"", "", "", "", ""},
    {"role=forward", "role=backward", "role=pit_lane", "", "barrier=fence"},
    {"highway=raceway\noneway=yes", "highway=raceway\noneway=-1", "highway=raceway\nname=Pit Lane",
     "highway=service", "leisure=sports_centre"},
};

typedef struct {
    const test_course *known;
    int count; /* Of points round the lap. */
    uint32_t random;
    marking marks;
    atlas map;
    double forward_share;
} puzzle;

static spot lap_spot(const puzzle *self, int index, double aside_m)
{
    const road_point at = road_point_at(
        &self->known->road, index % self->count * (self->known->road.length_m_q16 / self->count),
        Q16(aside_m));
    return (spot){METRES(at.x_m_q16), METRES(at.z_m_q16)};
}

static int roll(puzzle *self, int low, int high)
{
    return random_between(&self->random, low, high);
}

static void add_lap(puzzle *self, bool is_cut)
{
    const int first = roll(self, 0, self->count - 1), end = first + self->count;
    const int longest = roll(self, 12, self->count);
    for (int from = first, to; from < end; from = to) {
        to = is_cut ? fixed_min(from + roll(self, 1 + longest / 4, longest), end) : end;
        const bool is_reversed = is_cut && roll(self, 0, 2) == 0;
        atlas_line *part = atlas_begin_line(&self->map, is_reversed ? words[self->marks].backward
                                                                    : words[self->marks].forward);
        for (int index = from; index <= to; index++)
            atlas_add(part, lap_spot(self, index, 0));
        if (is_reversed)
            atlas_reverse(part);
        else
            self->forward_share += (double)(to - from) / self->count;
    }
}

static void add_pit_lane(puzzle *self)
{
    const int from = roll(self, 0, self->count), steps = roll(self, 14, 36);
    const double aside_m = roll(self, 14, 25) * (roll(self, 0, 1) ? 1 : -1);
    atlas_line *lane = atlas_begin_line(&self->map, words[self->marks].pit);
    for (int step = 0; step <= steps; step++)
        atlas_add(lane, lap_spot(self, from + step,
                                 aside_m * fixed_min(fixed_min(step, steps - step), 4) / 4));
}

static void add_link(puzzle *self)
{
    const int from = roll(self, 0, self->count);
    const spot a = lap_spot(self, from, 0),
               b = lap_spot(self, from + roll(self, 10, self->count / 2), 0);
    atlas_line *link = atlas_begin_line(&self->map, words[self->marks].link);
    for (int step = 0, steps = roll(self, 0, 3) ? 8 : 5; step <= steps; step++)
        atlas_add(link, (spot){a.x + (b.x - a.x) * step / 8, a.z + (b.z - a.z) * step / 8});
}

/* Square or round. */
static void add_fence(puzzle *self)
{
    const int corners = roll(self, 0, 1) ? 4 : 24;
    const double radius_m = roll(self, 900, 1500);
    atlas_line *fence = atlas_begin_line(&self->map, words[self->marks].fence);
    for (int corner = 0; corner <= corners; corner++) {
        const double angle = 2 * M_PI * (corner % corners) / corners;
        atlas_add(fence, (spot){radius_m * sin(angle), radius_m * cos(angle)});
    }
}

static void set_puzzle(puzzle *self, bool holds_one_line)
{
    self->map.count = 0;
    self->forward_share = 0;
    add_lap(self, !holds_one_line);
    if (holds_one_line)
        return;
    for (int lanes = roll(self, 0, 2); lanes > 0; lanes--)
        add_pit_lane(self);
    for (int links = roll(self, -1, 2); links > 0; links--)
        add_link(self);
    if (roll(self, 0, 1))
        add_fence(self);
    for (int index = self->map.count - 1; index > 0; index--) {
        const int other = roll(self, 0, index);
        const atlas_line moved = self->map.lines[index];
        self->map.lines[index] = self->map.lines[other];
        self->map.lines[other] = moved;
    }
}

/* Each course is centred on its own bounds, so the same one lies in the same place. */
static bool is_the_lap(const puzzle *self, const test_course *made, bool is_turned)
{
    const track_road *known = &self->known->road;
    for (uint32_t sample = 0; sample < made->road.sample_count; sample += 4) {
        const road_sample *at = &made->road.samples[sample];
        const uint16_t heading = (uint16_t)(at->heading + (is_turned ? 32768 : 0));
        const road_place place = road_find(known, at->x_m_q16, at->z_m_q16, heading);
        if (abs(place.offset_m_q16) > Q16(3) ||
            abs((int16_t)(road_heading(known, &place) - heading)) > 8192)
            return false;
    }
    return fabs(length_m(made) / length_m(self->known) - 1) < 0.005;
}

/* With nothing marked, the direction is that in which most of the lap is drawn. */
static bool solve(puzzle *self, atlas_format format, uint32_t seed)
{
    char why[IMPORT_WHY_BYTES];
    set_puzzle(self, format >= ATLAS_CSV);
    test_course *made = atlas_import(&self->map, format, NULL, NULL, why);
    const bool may_refuse = self->marks == MARKED_NOT && format < ATLAS_CSV;
    EXPECT(made || may_refuse, "seed %u, marking %d, format %d: %s", seed, self->marks, format,
           why);
    if (!made)
        return false;
    EXPECT(is_the_lap(self, made, self->marks == MARKED_NOT && self->forward_share < 0.5),
           "seed %u, marking %d, format %d: another course, of %.0f m and not %.0f m", seed,
           self->marks, format, length_m(made), length_m(self->known));
    test_course_free(made);
    return true;
}

START_TEST(a_cut_up_lap_is_found_or_refused_and_with_marks_is_found)
{
    static puzzle game;
    const uint32_t seeds = test_effort("CHICANE_SEEDS", USUAL_SEEDS);
    uint32_t found_unmarked = 0;
    for (uint32_t seed = 0; seed < seeds; seed++) {
        test_course *known = test_course_random(seed, 1200 + (int)(seed % 5) * 300,
                                                seed % 4 ? 0 : TEST_COURSE_CROSSOVER);
        game.known = known;
        game.count = (int)known->road.sample_count / STEP_SAMPLES;
        game.random = seed;
        for (game.marks = MARKED_NOT; game.marks < MARKINGS; game.marks++)
            for (atlas_format format = 0; format < (game.marks ? ATLAS_CSV : ATLAS_FORMATS);
                 format++)
                found_unmarked += solve(&game, format, seed) && !game.marks && format < ATLAS_CSV;
        test_course_free(known);
    }
    ck_assert_uint_gt(found_unmarked, seeds / 2);
}
END_TEST

SUITE(networks, a_cut_up_lap_is_found_or_refused_and_with_marks_is_found)
