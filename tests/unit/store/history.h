/* Makes up a league's history in the fixture's store, with every kind of record in it. */
#ifndef TESTS_UNIT_STORE_HISTORY_H
#define TESTS_UNIT_STORE_HISTORY_H

#include "tests/unit/store/fixture.h"

/* Each record, and each command, is a second later than the one before. */
extern int64_t history_clock_ms;
/* If set, it is called after each of them. */
extern void (*history_after_record)(void);

/* Practice, a weekend, and the stewards' work on those. What happens depends on the day alone, and
 * the numbers follow on from those in the store. */
void history_live_day(uint32_t day);

/* The parts of a day. */
void history_configure(uint16_t winners_points);
int64_t history_lap(const char *name, uint32_t lap_ms, record_room room);
/* The first `laps` of a race of two. Returns its number. */
int64_t history_race(uint32_t seed, uint32_t laps);
void history_ban(const char *name, bool is_banned);
/* A lap as the server whose key is all `origin` would send it. */
void history_import(const record *lap, uint8_t origin);
/* Returns whether it was accepted. */
bool history_decide(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *history_key_of(const char *name);

#endif
