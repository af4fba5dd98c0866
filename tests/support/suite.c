#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a guard against a hang: sanitizers on a busy machine are slow. */
enum { HANG_LIMIT_S = 300, MAX_PATHS = 1024, MAX_SUITES = 256 };

static SRunner *runner;
static struct {
    const char *name, *lack;
} skipped[MAX_SUITES];
static int skipped_count;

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

const char *test_data_lack(void)
{
    return access(data_folder(), R_OK) == 0 ? NULL : "no outside data: set CHICANE_DATA";
}

void suite_register(const char *name, const TTest *const *tests, const char *lack)
{
    if (!runner)
        runner = srunner_create(NULL);
    if (lack) {
        skipped[skipped_count].name = name;
        skipped[skipped_count++].lack = lack;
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

/* `make check` reads the last lines, which are in the Test Anything Protocol: one for the tests
 * that ran, and one for each suite that did not. */
int main(void)
{
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    bool may_skip = strcmp(folder_from("CI", ""), "true") != 0;
    printf("1..%d\n", 1 + skipped_count);
    printf("%sok 1 - %d of %d tests%s\n", failed ? "not " : "", ran - failed, ran,
           ran ? "" : " # SKIP none was chosen");
    for (int i = 0; i < skipped_count; i++)
        printf(may_skip ? "ok %d - %s # SKIP %s\n" : "not ok %d - %s: %s\n", 2 + i, skipped[i].name,
               skipped[i].lack);
    return failed || (skipped_count && !may_skip) ? EXIT_FAILURE : EXIT_SUCCESS;
}
