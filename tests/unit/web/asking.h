/* Short ways to ask the paddock's site for something and to look at the answer. */
#ifndef TESTS_UNIT_WEB_ASKING_H
#define TESTS_UNIT_WEB_ASKING_H

#include <jansson.h>
#include <string.h>

#include "tests/support/suite.h"
#include "tests/unit/web/paddock.h"

/* The body, which lasts until the next call. */
__attribute__((format(printf, 2, 3))) const char *ask(unsigned status, const char *format, ...);
/* One column of a JSON list, a row to a line, as sim_sql_text gives it. */
const char *column_of(const char *body, const char *key);
long long number_from(const char *sql);

#define assert_has(text, part) ck_assert_msg(strstr(text, part), "the answer lacks %s", part)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "the answer has %s", part)

#endif
