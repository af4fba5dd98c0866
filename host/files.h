/* Small files that must appear whole or not at all, such as keys and settings. Paths are UTF-8.
 * Each call returns 0, or an error for host_error_text. */
#ifndef HOST_FILES_H
#define HOST_FILES_H

#include "host/error.h"

#include <stddef.h>

#define HOST_PATH_BYTES 4096

/* The path of a file in `folder` of the user's own data, whose folders it makes. `name` has no
 * slash, and only what URLs allow unescaped. */
int host_data_path(const char *folder, const char *name, char path[HOST_PATH_BYTES], char *why,
                   size_t why_bytes);

/* Gives the name of each file that is in the same folder as `path`, which need not exist. */
typedef void host_file_visitor(void *context, const char *name);
int host_files_beside(const char *path, host_file_visitor *visit, void *context);

/* Reads at most `capacity` bytes. ENOENT says that there is no such file. */
int host_file_read(const char *path, void *data, size_t capacity, size_t *bytes);
/* Makes a file that only its owner can read. EEXIST says that another got there first. */
int host_file_create(const char *path, const void *data, size_t bytes);
/* The same, in place of any that is there. */
int host_file_replace(const char *path, const void *data, size_t bytes);
/* Fails with EEXIST rather than replace a file. */
int host_file_move(const char *path, const char *new_path);

#endif
