/* The files that commands write. */
#include "server/ctl/ctl.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 256 };

static bool holds_something_else(const char *path, ctl_file_test *is_same_kind)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return true;
    uint8_t head[HEAD_BYTES];
    size_t head_bytes = fread(head, 1, sizeof head, file);
    fclose(file);
    return !is_same_kind(head, head_bytes);
}

FILE *ctl_create(const char *path, const char *kind, ctl_file_test *is_same_kind)
{
    if (holds_something_else(path, is_same_kind)) {
        ctl_fail("%s is there already, and is no %s; choose another name", path, kind);
        return NULL;
    }
    FILE *out = fopen(path, "wbe");
    if (!out)
        ctl_fail("cannot write %s: %s", path, strerror(errno));
    return out;
}

int ctl_finish(FILE *out, const char *label)
{
    const bool failed = ferror(out);
    if ((out == stdout ? fflush(out) : fclose(out)) != 0 || failed)
        return ctl_fail("cannot write %s: %s", label, strerror(errno));
    return CTL_OK;
}
