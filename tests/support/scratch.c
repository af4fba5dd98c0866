#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_FOLDERS = 8 };

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(int status, void *folder)
{
    (void)status;
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

const char *test_scratch_folder(void)
{
    char *folder;
    if (asprintf(&folder, "%s/chicane-test-XXXXXX", P_tmpdir) < 0 || !mkdtemp(folder) ||
        on_exit(remove_folder, folder) != 0) {
        perror("making a scratch folder");
        abort();
    }
    return folder;
}
