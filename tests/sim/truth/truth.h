/* A session's standings as each interface gives them, in one form, so that they can be compared.
 * A race's row is "position|name|status|laps|best|penalty|laps down|gap", and any other session's
 * "position|name|best". */
#ifndef TESTS_SIM_TRUTH_TRUTH_H
#define TESTS_SIM_TRUTH_TRUTH_H

#include "server/proofs/audit.h"
#include "tests/sim/sim.h"

typedef struct {
    char text[4096];
} standings;

standings standings_of_race(const chicane_race *race);
/* Of the first room. */
standings standings_live(sim *world);
standings standings_stored(sim *world, int64_t race_id);
standings standings_of_last_qualifying(sim *world);
/* Exported, and played to its end through the SDK. */
standings standings_of_replay(sim *world, int64_t race_id);

/* Of the stored race. Its exported file must get the same verdict. */
audit_verdict truth_verify(sim *world, int64_t race_id);
const char *truth_why(void);

/* The first room, as the web sees it. Its drivers are not filled in. */
league_view_room truth_room(sim *world);
void truth_expect_rising_gaps(const chicane_race *race);
/* Runs the world for half a second. Then every client in the room must show what the live view
 * showed meanwhile and, if the session is over, so must the views, the replay and `verify`. */
void truth_expect_agreement(sim *world);

/* Each of these aborts the test if it cannot do its job. */
__attribute__((format(printf, 2, 3))) void truth_command(sim *world, const char *format, ...);
__attribute__((format(printf, 2, 3))) const char *truth_sql(sim *world, const char *format, ...);

/* In place of the pilot, until truth_drive_on. */
void truth_park(sim_client *client);
void truth_reverse(sim_client *client);
void truth_floor_it(sim_client *client);
void truth_drive_on(sim_client *client);

#endif
