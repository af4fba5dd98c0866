/* What the track tests share. */
#ifndef TESTS_UNIT_TRACKS_IMPORTS_H
#define TESTS_UNIT_TRACKS_IMPORTS_H

#include "server/import/import.h"
#include "tests/support/courses.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define Q16(metres) ((int32_t)lround((metres)*65536.0))
#define METRES(q16) ((q16) / 65536.0)

/* Asserts with no cost when it holds: libcheck records every assertion that passes. */
#define EXPECT(holds, ...) ((holds) ? (void)0 : ck_abort_msg(__VA_ARGS__))

/* A file being written in memory. */
typedef struct {
    FILE *out;
    char *text;
    size_t bytes;
} draft;

void draft_open(draft *file);
/* The caller frees the text. */
char *draft_close(draft *file);

/* Fails the test if the text is refused. `options` and `report` may be NULL. */
test_course *imported(const char *text, const import_options *options, import_report *report);
/* NULL, with the cause in `why`, if the bytes are refused. */
test_course *imported_or_not(const char *data, size_t bytes, const import_options *options,
                             import_report *report, char why[IMPORT_WHY_BYTES]);
test_course *imported_file(const char *path, import_report *report);
/* Fails the test unless it is refused with a message that holds `cause`. */
void expect_refusal(const char *text, const char *cause);
void expect_same_course(const char *text, const test_course *expected);

/* A ZIP archive of one file. The caller frees it. */
char *zipped(const char *name, const char *text, size_t text_bytes, size_t *bytes);

/* CSV for straight lines between corners (x, z), with a point every `step_m`, or only at the
 * corners if that is 0. The caller frees it. */
char *polygon_csv(const double (*corners)[2], size_t count, double step_m);

double length_m(const test_course *made);
double tightest_radius_m(const test_course *made);
/* 1 for clockwise, -1 for anticlockwise, 0 for a figure of eight. */
int turns_of(const test_course *made);
/* The pilot's flying lap, which must be valid. */
double lap_seconds(const test_course *made);

#endif
