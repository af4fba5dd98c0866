#include "client-sdk/udp/key_files.h"

#include "common/secure/identity.h"

#include <errno.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME_BYTES 224 /* Leaves room for suffixes within NAME_MAX. */

static chicane_status status_of(bool done)
{
    return done ? CHICANE_OK : CHICANE_ERR_SYSTEM;
}

static bool fail(const char *action, const char *path, char *why, size_t why_bytes)
{
    snprintf(why, why_bytes, "cannot %s %s: %s", action, path, strerror(errno));
    return false;
}

static bool is_absent(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

/* Servers take "Red" and "red" for one name, so they share a key. */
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

static void make_folders_for(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700); /* A failure shows when the file is made. */
        *slash = '/';
    }
}

static bool key_path(const char *folder, const char *label, char path[PATH_MAX], char *why,
                     size_t why_bytes)
{
    char name[FILE_NAME_BYTES];
    if (!label || !file_name_of(label, name)) {
        snprintf(why, why_bytes, "cannot keep a key under an empty or overlong name");
        return false;
    }
    const char *base = getenv("XDG_DATA_HOME"), *below = "";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        below = "/.local/share";
    }
    if (!base || !base[0]) {
        snprintf(why, why_bytes, "cannot keep keys: neither XDG_DATA_HOME nor HOME is set");
        return false;
    }
    if (snprintf(path, PATH_MAX, "%s%s/chicane/%s/%s.key", base, below, folder, name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return fail("keep keys under", base, why, why_bytes);
    }
    if (is_absent(path))
        make_folders_for(path);
    return true;
}

chicane_status chicane_key_load(const char *name, chicane_key *key, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    return status_of(key_path("drivers", name, path, why, why_bytes) &&
                     identity_load_or_create(path, key->bytes, why, why_bytes));
}

chicane_status chicane_key_export(const char *name, const char *path, char *why, size_t why_bytes)
{
    char source[PATH_MAX];
    if (!key_path("drivers", name, source, why, why_bytes))
        return CHICANE_ERR_SYSTEM;
    if (is_absent(source)) {
        snprintf(why, why_bytes, "there is no key for \"%s\" on this machine", name);
        return CHICANE_ERR_STATE;
    }
    chicane_key key;
    bool done = identity_load(source, key.bytes, why, why_bytes) &&
                identity_store(path, key.bytes, why, why_bytes);
    sodium_memzero(&key, sizeof key);
    return status_of(done);
}

/* Moves a key to the first free name of NAME.key.1.old, NAME.key.2.old and so on. */
static bool set_aside(const char *path, char *why, size_t why_bytes)
{
    char old[PATH_MAX + sizeof ".4294967295.old"];
    for (unsigned number = 1;; number++) {
        snprintf(old, sizeof old, "%s.%u.old", path, number);
        if (link(path, old) == 0)
            return unlink(path) == 0 || fail("remove", path, why, why_bytes);
        if (errno != EEXIST)
            return fail("keep the old key as", old, why, why_bytes);
    }
}

static bool replace_key(const char *path, const chicane_key *key, char *why, size_t why_bytes)
{
    if (identity_store(path, key->bytes, why, why_bytes))
        return true;
    return !is_absent(path) && set_aside(path, why, why_bytes) &&
           identity_store(path, key->bytes, why, why_bytes);
}

chicane_status chicane_key_import(const char *name, const char *path, char *why, size_t why_bytes)
{
    char target[PATH_MAX];
    chicane_key key;
    bool done = identity_load(path, key.bytes, why, why_bytes) &&
                key_path("drivers", name, target, why, why_bytes) &&
                replace_key(target, &key, why, why_bytes);
    sodium_memzero(&key, sizeof key);
    return status_of(done);
}

bool pin_load(const char *server, chicane_key *key, bool *found, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    if (!key_path("servers", server, path, why, why_bytes))
        return false;
    *found = !is_absent(path);
    return !*found || identity_load(path, key->bytes, why, why_bytes);
}

bool pin_save(const char *server, const chicane_key *key, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    return key_path("servers", server, path, why, why_bytes) &&
           replace_key(path, key, why, why_bytes);
}
