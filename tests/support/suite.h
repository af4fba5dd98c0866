/* The main function and the registration shared by every libcheck program. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdbool.h>

void suite_register(const char *name, const TTest *const *tests, bool needs_data);

#define SUITE_OF(name, needs_data, ...)                                                            \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        const TTest *const tests[] = {__VA_ARGS__, NULL};                                          \
        suite_register(#name, tests, needs_data);                                                  \
    }

/* Ends a test file. A test left out of the list is an unused variable, which stops the build. */
#define SUITE(name, ...) SUITE_OF(name, false, __VA_ARGS__)
/* For tests that read CHICANE_DATA: skipped where it is absent, which is a failure with CI=true. */
#define DATA_SUITE(name, ...) SUITE_OF(name, true, __VA_ARGS__)

/* Paths under the outside data and the source tree. They last until the process ends. */
const char *test_data_path(const char *relative);
const char *test_source_path(const char *relative);

#endif
