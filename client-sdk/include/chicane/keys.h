/* Keys on disk, in $XDG_DATA_HOME/chicane (by default ~/.local/share/chicane), or on Windows in
 * %APPDATA%\chicane: one for each driver name, readable only by its owner, and the pinned key of
 * each server met. Names and paths are UTF-8. */
#ifndef CHICANE_KEYS_H
#define CHICANE_KEYS_H

#include <chicane/secure.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Loads a name's key, making it on first use. */
chicane_status chicane_key_load(const char *name, chicane_key *key, char *why, size_t why_bytes);
/* To carry a driver to another machine. Export never overwrites `path`. Import keeps a different
 * key that the name already had, beside the new one, with a name ending ".old". */
chicane_status chicane_key_export(const char *name, const char *path, char *why, size_t why_bytes);
chicane_status chicane_key_import(const char *name, const char *path, char *why, size_t why_bytes);

#ifdef __cplusplus
}
#endif

#endif
