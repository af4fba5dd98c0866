/* Who owns which name: the store's drivers, cached so that a join never waits for the disk. */
#ifndef SERVER_CORE_ACCESS_DIRECTORY_H
#define SERVER_CORE_ACCESS_DIRECTORY_H

#include "server/core/base/looks.h"
#include "server/core/base/names.h"
#include "server/core/records.h"

typedef struct {
    const char *folded;
    char name[NAME_SIZE];
    uint8_t key[RECORD_KEY_BYTES], code_digest[RECORD_DIGEST_BYTES];
    bool has_key, has_code, enrolled;
    uint32_t safety; /* As in answer_driver. */
} directory_entry;

/* All zeros is empty. */
typedef struct {
    void *by_name, *by_key, *by_code;
    looks_index by_looks;
} directory;

/* Replaces every entry that has the driver's name or key, old or new. */
void directory_update(directory *drivers, const answer_driver *driver);
void directory_free(directory *drivers);

/* NULL if there is none. An entry lasts until the next update. */
const directory_entry *directory_by_name(const directory *drivers, const char *name);
const directory_entry *directory_by_key(const directory *drivers, const uint8_t *key);
const directory_entry *directory_by_code(const directory *drivers, const char *code);

#endif
