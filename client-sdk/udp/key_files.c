#include "client-sdk/udp/key_files.h"

#include "common/secure/name_fold.h"
#include "host/files.h"
#include "host/key_file.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define FILE_NAME_BYTES 224 /* Leaves room for suffixes within NAME_MAX. */

static chicane_status status_of(bool done)
{
    return done ? CHICANE_OK : CHICANE_ERR_SYSTEM;
}

static bool file_name_of(const char *label, char name[FILE_NAME_BYTES])
{
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)label; *at; at++) {
        int letter = *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at;
        bool plain =
            strchr("abcdefghijklmnopqrstuvwxyz0123456789-_", letter) || (letter == '.' && used > 0);
        if (used + sizeof "%ff" > FILE_NAME_BYTES)
            return false;
        used += (size_t)snprintf(name + used, sizeof "%ff", plain ? "%c" : "%%%02x", letter);
    }
    return used > 0;
}

static bool key_path(const char *folder, const char *label, char path[HOST_PATH_BYTES], char *why,
                     size_t why_bytes)
{
    char name[FILE_NAME_BYTES + sizeof ".key"];
    if (!label || !file_name_of(label, name)) {
        snprintf(why, why_bytes, "cannot keep a key under an empty or overlong name");
        return false;
    }
    memcpy(name + strlen(name), ".key", sizeof ".key");
    return host_data_path(folder, name, path, why, why_bytes) == 0;
}

typedef struct {
    const char *wanted;
    char found[FILE_NAME_BYTES];
} spelling_search;

/* Decodes a file's name, and keeps it if it is another spelling of the wanted name. If there are
 * several, the first in byte order wins, so that the order of the folder does not matter. */
static void consider_file(void *context, const char *file)
{
    spelling_search *search = context;
    /* A bot has thousands of keys, so this is a short cut: an ASCII name has only one file name. */
    if (!strchr(file, '%') && name_is_ascii(search->wanted))
        return;
    const char *ending = strrchr(file, '.');
    if (!ending || strcmp(ending, ".key") != 0 || ending - file >= FILE_NAME_BYTES)
        return;
    uint8_t label[FILE_NAME_BYTES] = {0};
    for (uint8_t *out = label; file < ending; out++) {
        bool escaped = *file == '%' && sodium_hex2bin(out, 1, file + 1, 2, NULL, NULL, NULL) == 0;
        if (!escaped)
            *out = (uint8_t)*file;
        file += escaped ? 3 : 1;
    }
    const char *text = (const char *)label;
    if (name_equal(text, search->wanted) && (!search->found[0] || strcmp(text, search->found) < 0))
        memcpy(search->found, text, sizeof search->found);
}

/* Servers take "Émile" and "émile" for one name, so they share a key. A file is named after the
 * spelling that was first used, and any other spelling has to look for it. */
static bool driver_key_path(const char *name, char path[HOST_PATH_BYTES], char *why,
                            size_t why_bytes)
{
    if (!key_path("drivers", name, path, why, why_bytes))
        return false;
    if (!key_file_is_absent(path))
        return true;
    spelling_search search = {.wanted = name};
    host_files_beside(path, consider_file, &search);
    return !search.found[0] || key_path("drivers", search.found, path, why, why_bytes);
}

chicane_status chicane_key_load(const char *name, chicane_key *key, char *why, size_t why_bytes)
{
    char path[HOST_PATH_BYTES];
    return status_of(driver_key_path(name, path, why, why_bytes) &&
                     key_file_load_or_create(path, key->bytes, why, why_bytes));
}

chicane_status chicane_key_export(const char *name, const char *path, char *why, size_t why_bytes)
{
    char source[HOST_PATH_BYTES];
    if (!driver_key_path(name, source, why, why_bytes))
        return CHICANE_ERR_SYSTEM;
    if (key_file_is_absent(source)) {
        snprintf(why, why_bytes, "there is no key for \"%s\" on this machine", name);
        return CHICANE_ERR_STATE;
    }
    chicane_key key;
    bool done = key_file_load(source, key.bytes, why, why_bytes) &&
                key_file_store(path, key.bytes, why, why_bytes);
    sodium_memzero(&key, sizeof key);
    return status_of(done);
}

/* Moves a key to the first free name of NAME.key.1.old, NAME.key.2.old and so on. */
static bool set_aside(const char *path, char *why, size_t why_bytes)
{
    char old[HOST_PATH_BYTES + sizeof ".4294967295.old"];
    for (unsigned number = 1;; number++) {
        snprintf(old, sizeof old, "%s.%u.old", path, number);
        int error = host_file_move(path, old);
        if (error == EEXIST)
            continue;
        if (error)
            snprintf(why, why_bytes, "cannot keep the old key as %s: %s", old,
                     host_error_text(error));
        return !error;
    }
}

static bool replace_key(const char *path, const chicane_key *key, char *why, size_t why_bytes)
{
    if (key_file_store(path, key->bytes, why, why_bytes))
        return true;
    return !key_file_is_absent(path) && set_aside(path, why, why_bytes) &&
           key_file_store(path, key->bytes, why, why_bytes);
}

chicane_status chicane_key_import(const char *name, const char *path, char *why, size_t why_bytes)
{
    char target[HOST_PATH_BYTES];
    chicane_key key;
    bool done = key_file_load(path, key.bytes, why, why_bytes) &&
                driver_key_path(name, target, why, why_bytes) &&
                replace_key(target, &key, why, why_bytes);
    sodium_memzero(&key, sizeof key);
    return status_of(done);
}

bool pin_load(const char *server, chicane_key *key, bool *found, char *why, size_t why_bytes)
{
    char path[HOST_PATH_BYTES];
    if (!key_path("servers", server, path, why, why_bytes))
        return false;
    *found = !key_file_is_absent(path);
    return !*found || key_file_load(path, key->bytes, why, why_bytes);
}

bool pin_save(const char *server, const chicane_key *key, char *why, size_t why_bytes)
{
    char path[HOST_PATH_BYTES];
    return key_path("servers", server, path, why, why_bytes) &&
           replace_key(path, key, why, why_bytes);
}
