/* When two different names can be mistaken for each other, by Unicode's list of confusables. */
#ifndef SERVER_CORE_BASE_LOOKS_H
#define SERVER_CORE_BASE_LOOKS_H

#include <stdbool.h>
#include <stdint.h>

enum { LOOK_ALIKE_BYTES_MAX = 15 }; /* Of what one character can pass for. */

/* Two hashes of how a name looks: one in small letters, and one as it is written. Both are needed,
 * because "Ian" can be mistaken for both "ian" and "lan", but those two differ. */
enum { LOOKS = 2 };
typedef struct {
    uint64_t hashes[LOOKS];
} name_looks;

name_looks looks_of(const char *name);
bool looks_match(name_looks a, name_looks b);

/* Returns NULL, or why no driver may have a name that looks like this, worded to follow "the
 * name". */
const char *name_pretence(const char *name);

/* Finds things by the looks of their names. All zeros is empty. */
typedef struct {
    void *tree;
} looks_index;

void looks_add(looks_index *index, name_looks looks, const void *owner);
void looks_remove(looks_index *index, name_looks looks, const void *owner);
/* An owner other than `except` that looks like this, or NULL. */
const void *looks_find(const looks_index *index, name_looks looks, const void *except);
void looks_free(looks_index *index);

#endif
