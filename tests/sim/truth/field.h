/* Three drivers and a spectator in one room, on a ring of about 10 s with no contact. Red starts
 * first and is the fastest; then blue, then green. */
#ifndef TESTS_SIM_TRUTH_FIELD_H
#define TESTS_SIM_TRUTH_FIELD_H

#include <stdlib.h>

#include "tests/sim/truth/truth.h"
#include "tests/support/suite.h"

#define FIELD_ROOM "[room a]\ncontact = off\nwait = 2s\n"
#define CUP "[championship cup]\n" FIELD_ROOM "championship = cup\n"

extern sim_client *red, *blue, *green, *fan;

sim *field_gather(const char *config);
sim *field_gather_on(const char *config, test_course *made);
void field_leave(sim *world);
/* As the spectator sees them. */
void field_await(sim *world, chicane_session_kind kind, chicane_phase phase);
void field_await_lap(sim *world, const sim_client *driver, unsigned race_lap);
const chicane_standing *field_row(const sim_client *driver);
/* Such as "red blue green". */
const char *field_order(void);

#endif
