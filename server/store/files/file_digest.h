/* The digest at the end of a backup. SQLite reads no further than its last page, so the file is
 * still a database. */
#ifndef SERVER_STORE_FILES_FILE_DIGEST_H
#define SERVER_STORE_FILES_FILE_DIGEST_H

#include <stdbool.h>

/* Fails with errno. */
bool file_digest_append(const char *path);

typedef enum { FILE_DIGEST_ABSENT, FILE_DIGEST_WRONG, FILE_DIGEST_RIGHT } file_digest_state;
file_digest_state file_digest_check(const char *path);

#endif
