#include "client-sdk/pc/targets.h"

#include <chicane/canvas.h>
#include <string.h>

/* With keys and every aid, a careful lap takes about 130% of the pilot's, and a good one 115%. */
static const struct {
    const char *name;
    uint32_t colour, percent;
} levels[TARGETS] = {
    {"Bronze", CHICANE_RGB(224, 144, 80), 140},
    {"Silver", CHICANE_RGB(208, 216, 228), 122},
    {"Gold", CHICANE_YELLOW, 108},
    {"Pilot", CHICANE_RGB(216, 128, 255), 100},
};

target target_at(int index, uint32_t pilot_ms)
{
    target made = {.name = levels[index].name,
                   .colour = levels[index].colour,
                   .lap_ms = pilot_ms * levels[index].percent / 100 / 100 * 100};
    chicane_format_time(made.lap_ms, made.time);
    made.time[strlen(made.time) - 2] = '\0';
    return made;
}

int targets_met(uint32_t lap_ms, uint32_t pilot_ms)
{
    int met = 0;
    while (lap_ms && met < TARGETS && lap_ms <= target_at(met, pilot_ms).lap_ms)
        met++;
    return met;
}
