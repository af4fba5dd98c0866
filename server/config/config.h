/* Reads the INI file into settings. All of it may run on a worker thread, so a reload need not
 * delay a tick. Failures are worded "FILE:LINE: cause". */
#ifndef SERVER_CONFIG_CONFIG_H
#define SERVER_CONFIG_CONFIG_H

#include "server/core/settings.h"

/* `path` may be NULL, for the defaults. If no room is configured there are two, "hotlap" and
 * "race", on `default_tracks` (the shipped ones if NULL or empty), as is a room that names none.
 * Paths in the file are taken from the file's folder. NULL on failure; otherwise call
 * config_load_tracks next, and settings_release at the end. */
settings *config_read(const char *path, const settings_words *default_tracks, char *why,
                      size_t why_bytes);

/* The same for text in memory. `path` is only for messages and relative paths. */
settings *config_parse(const char *text, size_t text_bytes, const char *path,
                       const settings_words *default_tracks, char *why, size_t why_bytes);

/* Resolves each distinct track once, with import_resolve, and builds its road and racing line.
 * `db` may be NULL, as for --check. */
bool config_load_tracks(settings *all, struct store *db, char *why, size_t why_bytes);

#endif
