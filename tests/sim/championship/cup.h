/* One room with a championship and three drivers, for testing its rules one at a time. */
#ifndef TESTS_SIM_CHAMPIONSHIP_CUP_H
#define TESTS_SIM_CHAMPIONSHIP_CUP_H

#include "server/store/read/listing.h"
#include "tests/sim/championship/circuits.h"

#define ROOM(sessions)                                                                             \
    "[room league]\ncontact = off\nresults = 2s\nchampionship = Cup\nsessions = " sessions "\n"
#define ON_CALL "wait = admin\ntracks = oval1\n"
#define CUP "[championship Cup]\n"
#define ROUND(name, oval, start) "[round " name "]\ntrack = oval" oval "\nstart = " start "\n"
#define DAY(day) "2027-01-" day " 20:00 UTC"
#define GRID                                                                                       \
    "select group_concat(driver, ' ') from (select driver from race_results where race_id = "      \
    "(select max(race_id) from race_results) order by grid)"
#define TABLE "select driver, points from standings"

extern sim *world;
extern sim_client *red, *blue, *green;

sim_client *join(const char *name, unsigned skill);
/* They finish in this order, from any grid. */
void begin(const char *config);
void run_until(chicane_session_kind kind, chicane_phase phase);
void run_race(void);
void run_weekend(void);
void restart_server(void);
bool was_told(const sim_client *client, const char *text);
size_t count_public(listing_kind kind);

#endif
