/* Verdicts on staged crashes. The rules were tuned on Silverstone, Monza, Brands Hatch and the
 * Norisring with low seeds, so these use other circuits and other seeds. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/courses.h"
#include "tests/support/effort.h"
#include "tests/support/suite.h"
#include "tests/unit/incidents/staging.h"

enum { FIRST_SEED = 1000000, TRIES_PER_CRASH = 60 };

static const char *const circuits[] = {"tracks-csv/Spa.csv", "tracks-csv/Suzuka.csv",
                                       "tracks-csv/Shanghai.csv", "tracks-geojson/br-1940.geojson"};

typedef struct {
    unsigned crashes, blamed[2];
} tally;

static void stage_on(const char *circuit, unsigned wanted, tally tallies[STAGE_KINDS])
{
    test_course *made = test_course_load(test_data_path(circuit));
    void *memory = malloc(pilot_line_bytes(&made->road));
    pilot_line line;
    ck_assert(pilot_line_build(&line, &made->road, memory, pilot_line_bytes(&made->road)));
    for (stage_kind kind = 0; kind < STAGE_KINDS; kind++) {
        unsigned crashes = 0;
        for (uint32_t seed = 0; crashes < wanted && seed < wanted * TRIES_PER_CRASH; seed++) {
            race_incident found;
            if (!stage_crash(&line, kind, FIRST_SEED + seed, &found))
                continue;
            crashes++;
            tallies[kind].blamed[found.seats[0]] += incident_is_blamed(found.reason);
        }
        tallies[kind].crashes += crashes;
    }
    free(memory);
    test_course_free(made);
}

START_TEST(the_culprit_is_blamed_nine_times_in_ten_and_the_victim_hardly_ever)
{
    unsigned wanted = test_effort("CHICANE_SEEDS", 20);
    tally tallies[STAGE_KINDS] = {0}, totals[2] = {0};
    for (size_t i = 0; i < sizeof circuits / sizeof *circuits; i++)
        stage_on(circuits[i], wanted, tallies);
    for (stage_kind kind = 0; kind < STAGE_KINDS; kind++) {
        const tally *seen = &tallies[kind];
        tally *total = &totals[kind >= STAGE_BOTH_CLOSE];
        printf("%-11s %4u crashes: %4u blamed on the first car, %3u on the second\n",
               stage_name(kind), seen->crashes, seen->blamed[STAGE_ACTOR],
               seen->blamed[STAGE_VICTIM]);
        ck_assert_uint_ge(seen->crashes, wanted);
        total->crashes += seen->crashes;
        total->blamed[STAGE_ACTOR] += seen->blamed[STAGE_ACTOR];
        total->blamed[STAGE_VICTIM] += seen->blamed[STAGE_VICTIM];
    }
    fflush(stdout);
    ck_assert_uint_ge(totals[0].blamed[STAGE_ACTOR] * 10, totals[0].crashes * 9);
    ck_assert_uint_le(totals[0].blamed[STAGE_VICTIM] * 200, totals[0].crashes);
    ck_assert_uint_le((totals[1].blamed[0] + totals[1].blamed[1]) * 10, totals[1].crashes);
}
END_TEST

DATA_SUITE(verdicts, the_culprit_is_blamed_nine_times_in_ten_and_the_victim_hardly_ever)
