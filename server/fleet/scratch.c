#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "server/fleet/log.h"
#include "server/store/files/state.h"

static const char *const names[] = {[SCRATCH_DOWNLOAD] = "fleet-download.db",
                                    [SCRATCH_UPLOAD] = "fleet-upload.db",
                                    [SCRATCH_INBOX] = "fleet-inbox"};

/* A journal that a crash left would be played into the next file of that name. */
void scratch_remove(const char *folder, scratch_kind kind)
{
    char path[PATH_MAX];
    state_path(folder, names[kind], path);
    unlink(path);
    snprintf(path, sizeof path, "%s/%s-journal", folder, names[kind]);
    unlink(path);
}

FILE *scratch_open(postgres *pg, const char *folder, scratch_kind kind, char path[PATH_MAX])
{
    scratch_remove(folder, kind);
    state_path(folder, names[kind], path);
    int fd = state_create(folder, names[kind], O_RDWR, 0600);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");
    if (!file)
        postgres_fail(pg, "cannot write %s: %s", path, strerror(errno));
    return file;
}

bool scratch_make(postgres *pg, const char *folder, scratch_kind kind, char path[PATH_MAX])
{
    FILE *file = scratch_open(pg, folder, kind, path);
    return file && fclose(file) == 0;
}
