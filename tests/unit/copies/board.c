/* One board, fed with honest laps and then with copies of them. */
#include "common/math/random.h"
#include "server/store/store.h"
#include "tests/support/effort.h"
#include "tests/support/suite.h"
#include "tests/unit/copies/laps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    test_course *track;
    store *db;
    uint32_t saved;
    char why[RECORD_TEXT_SIZE];
    bool on_board;
} board;

static board board_on(test_course *track)
{
    board self = {.track = track};
    self.db = store_open(STORE_IN_MEMORY, STORE_OWN, self.why, sizeof self.why);
    ck_assert(self.db);
    test_course_store(track, self.db, "track");
    return self;
}

static void board_close(board *self)
{
    store_close(self->db);
    test_course_free(self->track);
}

static void hear(void *context, const record_answer *answer)
{
    board *self = context;
    if (answer->kind != ANSWER_LAP)
        return;
    self->on_board = answer->lap.on_board;
    memcpy(self->why, answer->message, sizeof self->why);
}

static bool ranks(board *self, uint32_t driver, const driven_lap *driven, bool autopilot)
{
    record item = {
        .kind = RECORD_LAP, .payload = driven->proof, .payload_bytes = driven->proof_bytes};
    item.lap = (record_lap){.room = {"hotlap"},
                            .set_unix_ms = ++self->saved,
                            .lap_ms = driven->result.lap_ms,
                            .valid = true,
                            .on_board = true,
                            .autopilot = autopilot};
    memcpy(item.lap.sector_ms, driven->result.sector_ms, sizeof item.lap.sector_ms);
    memcpy(item.lap.course, self->track->digest, sizeof item.lap.course);
    memcpy(item.lap.driver.key, &driver, sizeof driver);
    snprintf(item.lap.driver.name, sizeof item.lap.driver.name, "driver %u", driver);
    ck_assert_msg(store_apply(self->db, &item, hear, self), "%s", store_why(self->db));
    return self->on_board;
}

static disguise any_disguise(uint32_t *random)
{
    disguise how = {.correction = uniform(random, 0.5, 2)};
    how.steer_noise = random_below(random, 4) ? random_between(random, 1, 12) : 0;
    how.keeps_pace = random_below(random, 3) == 0;
    how.by_distance = random_below(random, 3) == 0;
    how.start_error_m = uniform(random, -0.3, 0.3);
    return how;
}

/* Every tenth lap is the pilot's. Each lap is then copied once, by a newcomer to the board. */
static void try_the_rule(const char *name, test_course *track, uint32_t seed)
{
    uint32_t people = test_effort("CHICANE_DRIVERS", 90), count = 0;
    uint32_t total = people + people / 9, refused = 0, copies = 0, caught = 0;
    driven_lap *laps = calloc(total, sizeof *laps);
    board self = board_on(track);
    while (count < total) {
        driver_kind kind = count % 10 == 9 ? THE_PILOT : random_below(&seed, PEOPLE);
        laps[count] = honest_lap(track, kind, random_next(&seed));
        if (!laps[count].proof)
            continue;
        refused += !ranks(&self, count + 1, &laps[count], kind == THE_PILOT);
        count++;
    }
    for (uint32_t i = 0; i < total; i++) {
        driven_lap copy = copied_lap(track, &laps[i], any_disguise(&seed), i);
        copies += copy.proof != NULL;
        caught += copy.proof && !ranks(&self, total + i + 1, &copy, false);
        free(copy.proof);
        free(laps[i].proof);
    }
    printf("%-10s refused %u of %u honest laps (%u by people); caught %u of %u copies\n", name,
           refused, total, people, caught, copies);
    ck_assert_int_eq(fflush(stdout), 0);
    ck_assert_uint_eq(refused, 0);
    ck_assert_uint_gt(copies, total * 9 / 10);
    ck_assert_uint_ge(caught, copies * 97 / 100);
    board_close(&self);
    free(laps);
}

START_TEST(copies_are_refused_and_honest_laps_are_not)
{
    try_the_rule("eight", test_course_load("eight"), 101);
    try_the_rule("random", test_course_random(77, 1400, TEST_COURSE_HILLS), 102);
}
END_TEST

START_TEST(the_same_holds_on_a_real_track)
{
    try_the_rule("Norisring", test_course_load(test_data_path("tracks-csv/Norisring.csv")), 103);
}
END_TEST

START_TEST(nobody_ranks_among_people_with_a_pilots_lap_not_even_their_own)
{
    board self = board_on(test_course_load("club"));
    driven_lap original = honest_lap(self.track, THE_PILOT, 1);
    driven_lap copy =
        copied_lap(self.track, &original, (disguise){.correction = 1, .start_error_m = 0.2}, 1);
    ck_assert(ranks(&self, 1, &original, true));
    ck_assert(!ranks(&self, 2, &copy, false));
    ck_assert_str_eq(self.why, "its controls are a copy of lap 1");
    ck_assert(!ranks(&self, 1, &copy, false));
    ck_assert(ranks(&self, 3, &copy, true));
    free(original.proof);
    free(copy.proof);
    board_close(&self);
}
END_TEST

SUITE(copies, copies_are_refused_and_honest_laps_are_not,
      nobody_ranks_among_people_with_a_pilots_lap_not_even_their_own)
DATA_SUITE(real_copies, the_same_holds_on_a_real_track)
