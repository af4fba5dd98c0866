/* The cross-processor race, built from the console's own objects and again for the host. */
#include "tests/cross/race.h"
#include "tests/ps1/console/report.h"

#define TICKS_A_TRACK 900

#if __STDC_HOSTED__
#include <stdio.h>

void chicane_ps1_print(const char *text)
{
    fputs(text, stdout);
}
#endif

int main(void)
{
    cross_totals totals = cross_race(TICKS_A_TRACK);
    report("race hash", totals.hash);
    report("race car_ticks", totals.car_ticks);
    report("race in_contact", totals.in_contact);
    report("race on_grass", totals.on_grass);
    report("race at_barrier", totals.at_barrier);
    return report_end();
}
