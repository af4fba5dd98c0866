/* The files of Linux, and of Emscripten in a browser. */
#include "host/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *host_error_text(int error)
{
    return strerror(error);
}

static int error_unless(bool done)
{
    return done ? 0 : errno;
}

int host_data_path(const char *folder, const char *name, char path[HOST_PATH_BYTES], char *why,
                   size_t why_bytes)
{
    const char *base = getenv("XDG_DATA_HOME"), *below = "";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        below = "/.local/share";
    }
    if (!base || !base[0]) {
        snprintf(why, why_bytes, "cannot keep keys: neither XDG_DATA_HOME nor HOME is set");
        return ENOENT;
    }
    if (snprintf(path, HOST_PATH_BYTES, "%s%s/chicane/%s/%s", base, below, folder, name) >=
        HOST_PATH_BYTES) {
        snprintf(why, why_bytes, "cannot keep keys under %s: %s", base, strerror(ENAMETOOLONG));
        return ENAMETOOLONG;
    }
    if (access(path, F_OK) == 0)
        return 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700); /* A failure shows when the file is made. */
        *slash = '/';
    }
    return 0;
}

int host_files_beside(const char *path, host_file_visitor *visit, void *context)
{
    char copy[HOST_PATH_BYTES];
    snprintf(copy, sizeof copy, "%s", path);
    DIR *folder = opendir(dirname(copy));
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(context, entry->d_name);
    return error_unless(closedir(folder) == 0);
}

int host_file_read(const char *path, void *data, size_t capacity, size_t *bytes)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno;
    setvbuf(file, NULL, _IONBF, 0); /* A buffer would keep a copy of a key. */
    *bytes = fread(data, 1, capacity, file);
    int error = error_unless(!ferror(file));
    fclose(file);
    return error;
}

int host_file_move(const char *path, const char *new_path)
{
    if (link(path, new_path) == 0)
        return error_unless(unlink(path) == 0);
    /* FAT and many shared folders have no links. There the name is claimed with an empty file. */
    int claim = open(new_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (claim < 0)
        return errno;
    close(claim);
#ifdef __EMSCRIPTEN__
    unlink(new_path); /* Its rename only hides the file that it replaces, which can come back. */
#endif
    int error = error_unless(rename(path, new_path) == 0);
    if (error)
        unlink(new_path);
    return error;
}

static int move_over(const char *path, const char *new_path)
{
    return error_unless(rename(path, new_path) == 0);
}

static void sync_folder_of(char *path)
{
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static int write_by_draft(const char *path, const void *data, size_t bytes,
                          int (*move)(const char *, const char *))
{
    char draft[HOST_PATH_BYTES + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC); /* Mode 0600. */
    if (file < 0)
        return errno;
    errno = ENOSPC; /* A short write sets none. */
    int error = error_unless(write(file, data, bytes) == (ssize_t)bytes && fsync(file) == 0);
    close(file);
    if (!error)
        error = move(draft, path);
    if (error)
        unlink(draft);
    sync_folder_of(draft);
    return error;
}

int host_file_create(const char *path, const void *data, size_t bytes)
{
    return write_by_draft(path, data, bytes, host_file_move);
}

int host_file_replace(const char *path, const void *data, size_t bytes)
{
    return write_by_draft(path, data, bytes, move_over);
}
