/* Courses for tests, benchmarks and simulations. Each call aborts if it cannot make its course. */
#ifndef TESTS_SUPPORT_COURSES_H
#define TESTS_SUPPORT_COURSES_H

#include "common/track/road.h"

struct store;

typedef struct {
    course course; /* course.wire and course.wire_bytes are what a server sends. */
    track_road road;
    uint8_t digest[COURSE_DIGEST_BYTES];
} test_course;

enum { TEST_COURSE_HILLS = 1, TEST_COURSE_CROSSOVER = 2 };

/* Level, clockwise, 12 m wide with 10 m of run-off. The start line is half way along a straight
 * that heads north (yaw 0). With no straights it is a circle. */
test_course *test_course_oval(int straight_m, int radius_m);
/* A seeded course of about this length (300 m to 29 km), with TEST_COURSE_* features. It is
 * fitted in floating point: to compare processors, carry its bytes across. */
test_course *test_course_random(uint32_t seed, int length_m, unsigned features);
/* The CSV text that test_course_random imports. The caller frees it. */
char *test_course_random_csv(uint32_t seed, int length_m, unsigned features);
/* A shipped track by name, or a track file. */
test_course *test_course_load(const char *name_or_file);
test_course *test_course_from_wire(const uint8_t *wire, size_t wire_bytes);
/* Makes it the store's track of that name. */
void test_course_store(const test_course *made, struct store *db, const char *name);
void test_course_free(test_course *made);

#endif
