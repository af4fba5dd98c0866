#include <malloc.h>
#include <stdio.h>

#include "common/math/random.h"
#include "tests/unit/league/rig.h"

#define REGULARS 16

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void come_and_go(rig *self, uint32_t *seed, int hours)
{
    rig_driver *present[REGULARS] = {0};
    for (int visit = 0; visit < hours * 360; visit++) {
        uint32_t who = random_below(seed, REGULARS);
        char name[16];
        snprintf(name, sizeof name, "car %u", who);
        if (present[who]) {
            rig_drop(present[who], random_below(seed, 2));
            present[who] = NULL;
        } else {
            present[who] = rig_join(self, name, random_below(seed, 2) ? "hotlap" : "race");
        }
        rig_run(self, 10);
    }
    for (size_t who = 0; who < REGULARS; who++)
        if (present[who])
            rig_drop(present[who], false);
    RIG_UNTIL(self, 125, league_is_idle(self->all));
}

START_TEST(memory_is_flat_over_a_day_of_drivers_coming_and_going)
{
    rig *self =
        rig_open("[room hotlap]\ncars = 3\ncopies = 8\ncontact = off\n[room race]\ncars = 6\n"
                 "copies = 4\nbots = 2\nsessions = qualifying 30s, race 2laps");
    self->loses_records = true; /* The database is meant to grow. */
    uint32_t seed = 1;
    come_and_go(self, &seed, 1);
    size_t after_an_hour = heap_bytes();
    come_and_go(self, &seed, 23);
    printf("heap: %zu bytes after an hour, %zu after a day of %lld races\n", after_an_hour,
           heap_bytes(), (long long)self->all->shared.next_race_id - 1);
    ck_assert_uint_le(heap_bytes(), after_an_hour + 16384);
    rig_close(self);
}
END_TEST

SUITE(day, memory_is_flat_over_a_day_of_drivers_coming_and_going)
