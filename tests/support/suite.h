/* The main function and the registration shared by every libcheck program. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdbool.h>

void suite_register(const char *name, const TTest *const *tests, const char *lack);
const char *test_data_lack(void);

/* `lack` is NULL, or what this machine lacks to run the tests. They are then reported as skipped,
 * which is a failure with CI=true. */
#define SUITE_UNLESS(name, lack, ...)                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        const TTest *const tests[] = {__VA_ARGS__, NULL};                                          \
        suite_register(#name, tests, lack);                                                        \
    }

/* Ends a test file. A test left out of the list is an unused variable, which stops the build. */
#define SUITE(name, ...) SUITE_UNLESS(name, NULL, __VA_ARGS__)
/* For tests that read CHICANE_DATA. */
#define DATA_SUITE(name, ...) SUITE_UNLESS(name, test_data_lack(), __VA_ARGS__)

/* Paths under the outside data and the source tree. They last until the process ends. */
const char *test_data_path(const char *relative);
const char *test_source_path(const char *relative);

#endif
