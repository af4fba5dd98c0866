#include "server/core/access/directory.h"

#include <search.h>

#include "server/core/base/memory.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const directory_entry *)a)->folded, ((const directory_entry *)b)->folded);
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(((const directory_entry *)a)->key, ((const directory_entry *)b)->key,
                  RECORD_KEY_BYTES);
}

static int compare_codes(const void *a, const void *b)
{
    return memcmp(((const directory_entry *)a)->code_digest,
                  ((const directory_entry *)b)->code_digest, RECORD_DIGEST_BYTES);
}

static const directory_entry *found(directory_entry **node)
{
    return node ? *node : NULL;
}

const directory_entry *directory_by_name(const directory *drivers, const char *name)
{
    char folded[NAME_FOLDED_SIZE];
    name_fold(name, folded);
    return found(tfind(&(directory_entry){.folded = folded}, &drivers->by_name, compare_names));
}

const directory_entry *directory_by_key(const directory *drivers, const uint8_t *key)
{
    directory_entry wanted;
    memcpy(wanted.key, key, sizeof wanted.key);
    return found(tfind(&wanted, &drivers->by_key, compare_keys));
}

const directory_entry *directory_by_code(const directory *drivers, const char *code)
{
    directory_entry wanted;
    record_code_digest(code, wanted.code_digest);
    return found(tfind(&wanted, &drivers->by_code, compare_codes));
}

static void forget(directory *drivers, const directory_entry *entry)
{
    if (!entry)
        return;
    tdelete(entry, &drivers->by_name, compare_names);
    looks_remove(&drivers->by_looks, looks_of(entry->name), entry);
    if (entry->has_key)
        tdelete(entry, &drivers->by_key, compare_keys);
    if (entry->has_code)
        tdelete(entry, &drivers->by_code, compare_codes);
    free((void *)entry);
}

void directory_update(directory *drivers, const answer_driver *driver)
{
    if (driver->was_name[0])
        forget(drivers, directory_by_name(drivers, driver->was_name));
    if (driver->has_key)
        forget(drivers, directory_by_key(drivers, driver->key));
    char folded[NAME_FOLDED_SIZE];
    name_fold(driver->name, folded);
    size_t folded_size = strlen(folded) + 1;
    directory_entry *entry = memory_zeroed(sizeof *entry + folded_size);
    entry->folded = memcpy(entry + 1, folded, folded_size);
    forget(drivers, found(tfind(entry, &drivers->by_name, compare_names)));

    memcpy(entry->name, driver->name, sizeof entry->name);
    memcpy(entry->key, driver->key, sizeof entry->key);
    memcpy(entry->code_digest, driver->code_digest, sizeof entry->code_digest);
    entry->enrolled = driver->enrolled;
    entry->safety = driver->safety;
    entry->has_key = driver->has_key;
    memory_or_abort(tsearch(entry, &drivers->by_name, compare_names));
    looks_add(&drivers->by_looks, looks_of(entry->name), entry);
    if (driver->has_key)
        memory_or_abort(tsearch(entry, &drivers->by_key, compare_keys));
    entry->has_code =
        driver->has_code && found(tsearch(entry, &drivers->by_code, compare_codes)) == entry;
}

static void keep(void *entry)
{
    (void)entry;
}

void directory_free(directory *drivers)
{
    looks_free(&drivers->by_looks);
    tdestroy(drivers->by_code, keep);
    tdestroy(drivers->by_key, keep);
    tdestroy(drivers->by_name, free);
}
