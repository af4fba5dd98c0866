/* A simulation whose rounds can tell their tracks apart. */
#ifndef TESTS_SIM_CHAMPIONSHIP_CIRCUITS_H
#define TESTS_SIM_CHAMPIONSHIP_CIRCUITS_H

#include <stdio.h>
#include <string.h>

#include "tests/sim/sim.h"
#include "tests/support/suite.h"

#define assert_sql(world, sql, expected) ck_assert_str_eq(sim_sql_text(world, sql), expected)

/* With the short ovals "oval1" to "oval8". The configuration must outlast it. */
sim *circuits_create(const char *config);
/* Sets the wall clock to an hour of a day in January 2027, and waits until it is believed. */
void circuits_go_to(sim *world, int day, int hour);
/* The command must be accepted. The reply lasts until the next call. */
const char *must(sim *world, const char *line);
/* The command must be refused, and say this. */
void must_refuse(sim *world, const char *line, const char *cause);

#endif
