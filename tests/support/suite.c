#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a guard against a hang: sanitizers on a busy machine are slow. */
enum { HANG_LIMIT_S = 300, MAX_PATHS = 1024 };

static SRunner *runner;
static int skipped;

static const char *folder_from(const char *variable, const char *otherwise)
{
    const char *folder = getenv(variable);
    return folder ? folder : otherwise;
}

static const char *data_folder(void)
{
    return folder_from("CHICANE_DATA", "../shared/data");
}

static const char *kept_path(const char *folder, const char *relative)
{
    static char *paths[MAX_PATHS];
    static size_t count;
    if (count == MAX_PATHS || asprintf(&paths[count], "%s/%s", folder, relative) < 0)
        abort();
    return paths[count++];
}

const char *test_data_path(const char *relative)
{
    return kept_path(data_folder(), relative);
}

const char *test_source_path(const char *relative)
{
    return kept_path(folder_from("CHICANE_SOURCE", "."), relative);
}

void suite_register(const char *name, const TTest *const *tests, bool needs_data)
{
    if (!runner)
        runner = srunner_create(NULL);
    if (needs_data && access(data_folder(), R_OK) != 0) {
        printf("%s: skipped, no data in %s\n", name, data_folder());
        skipped++;
        return;
    }
    Suite *suite = suite_create(name);
    for (; *tests; tests++) {
        TCase *one = tcase_create((*tests)->name);
        tcase_set_timeout(one, HANG_LIMIT_S);
        tcase_add_test(one, *tests);
        suite_add_tcase(suite, one);
    }
    srunner_add_suite(runner, suite);
}

int main(void)
{
    fflush(stdout);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    bool data_required = strcmp(folder_from("CI", ""), "true") == 0;
    return failed || (skipped && data_required) ? EXIT_FAILURE : EXIT_SUCCESS;
}
