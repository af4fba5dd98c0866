#include "server/core/base/looks.h"

#include <search.h>
#include <utf8proc.h>

#include "server/core/base/memory.h"
#include "server/core/base/names.h"

/* Only the start of a name that is spelt out to more than this is compared. */
enum { LOOK_SIZE = 4 * NAME_FOLDED_SIZE, TAG_DIGITS = 6 };

/* Sorted by character, for bsearch. */
static const struct look_alike {
    int32_t character;
    char look[LOOK_ALIKE_BYTES_MAX + 1];
} look_alikes[] = {
#include "server/core/base/look_alikes.inc"
};

static int compare_characters(const void *character, const void *row)
{
    return *(const int32_t *)character - ((const struct look_alike *)row)->character;
}

static size_t decompose(const char *text, bool folds, int32_t characters[LOOK_SIZE])
{
    size_t count = 0;
    for (; text[count] && !(text[count] & 0x80) && count < LOOK_SIZE; count++)
        characters[count] = text[count] | (folds && text[count] >= 'A' && text[count] <= 'Z') << 5;
    if (!text[count])
        return count;
    utf8proc_ssize_t length =
        utf8proc_decompose((const uint8_t *)text, 0, characters, LOOK_SIZE,
                           UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                               UTF8PROC_IGNORE | (folds ? UTF8PROC_CASEFOLD : 0));
    return length < 0 || length > LOOK_SIZE ? count : (size_t)length;
}

/* `look` may be `text`. */
static void replace_look_alikes(const char *text, bool folds, char look[LOOK_SIZE])
{
    int32_t characters[LOOK_SIZE];
    size_t count = decompose(text, folds, characters);
    char *end = look;
    for (size_t i = 0; i < count && end + LOOK_ALIKE_BYTES_MAX < look + LOOK_SIZE; i++) {
        const struct look_alike *row =
            bsearch(&characters[i], look_alikes, sizeof look_alikes / sizeof *look_alikes,
                    sizeof *look_alikes, compare_characters);
        end = row ? stpcpy(end, row->look)
                  : end + utf8proc_encode_char(characters[i], (uint8_t *)end);
    }
    *end = '\0';
}

/* Spells a name as it looks. The first pass can produce capitals (0 looks like O), so a second pass
 * folds them. */
static void spell_look(const char *name, int which, char look[LOOK_SIZE])
{
    replace_look_alikes(name, which == 0, look);
    replace_look_alikes(look, true, look);
}

name_looks looks_of(const char *name)
{
    name_looks looks;
    for (int which = 0; which < LOOKS; which++) {
        char look[LOOK_SIZE];
        spell_look(name, which, look);
        uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
        for (const char *at = look; *at; at++)
            hash = (hash ^ (uint8_t)*at) * UINT64_C(0x100000001b3);
        looks.hashes[which] = hash;
    }
    return looks;
}

bool looks_match(name_looks a, name_looks b)
{
    for (int i = 0; i < LOOKS * LOOKS; i++)
        if (a.hashes[i / LOOKS] == b.hashes[i % LOOKS])
            return true;
    return false;
}

const char *name_pretence(const char *name)
{
#define DIGIT_LOOKS "ol23456789"
    for (int which = 0; which < LOOKS; which++) {
        char look[LOOK_SIZE];
        spell_look(name, which, look);
        const char *number = look + strlen(NAME_OF_BOTS), *tag = strrchr(look, '@');
        if (strcmp(look, "server") == 0)
            return "is the server's own";
        if (strncmp(look, NAME_OF_BOTS, strlen(NAME_OF_BOTS)) == 0 &&
            !number[strspn(number, DIGIT_LOOKS)])
            return "is kept for the server's bots";
        if (tag && strspn(tag + 1, DIGIT_LOOKS "abcdef") == TAG_DIGITS &&
            strchr("-", tag[1 + TAG_DIGITS]))
            return "is kept for other servers' drivers";
    }
    return NULL;
}

/* The tree has one node for each hash, which heads a list of its owners. There can be several,
 * because release 1.0 allowed names that look alike. */
typedef struct look_owner {
    uint64_t hash;
    const void *owner;
    struct look_owner *next;
} look_owner;

static int compare_hashes(const void *a, const void *b)
{
    uint64_t left = ((const look_owner *)a)->hash, right = ((const look_owner *)b)->hash;
    return (left > right) - (left < right);
}

static int distinct(name_looks looks)
{
    return looks.hashes[0] == looks.hashes[1] ? 1 : LOOKS;
}

static look_owner **first_owner(const looks_index *index, uint64_t hash)
{
    return tfind(&(look_owner){.hash = hash}, &index->tree, compare_hashes);
}

void looks_add(looks_index *index, name_looks looks, const void *owner)
{
    for (int i = 0; i < distinct(looks); i++) {
        look_owner *added = memory_zeroed(sizeof *added);
        *added = (look_owner){looks.hashes[i], owner, NULL};
        look_owner **first = memory_or_abort(tsearch(added, &index->tree, compare_hashes));
        if (*first != added) {
            added->next = *first;
            *first = added;
        }
    }
}

void looks_remove(looks_index *index, name_looks looks, const void *owner)
{
    for (int i = 0; i < distinct(looks); i++) {
        look_owner **first = first_owner(index, looks.hashes[i]), **link = first;
        while ((*link)->owner != owner)
            link = &(*link)->next;
        look_owner *removed = *link;
        if (link == first && !removed->next)
            tdelete(removed, &index->tree, compare_hashes);
        else
            *link = removed->next;
        free(removed);
    }
}

const void *looks_find(const looks_index *index, name_looks looks, const void *except)
{
    for (int i = 0; i < distinct(looks); i++) {
        look_owner **first = first_owner(index, looks.hashes[i]);
        for (const look_owner *found = first ? *first : NULL; found; found = found->next)
            if (found->owner != except)
                return found->owner;
    }
    return NULL;
}

static void free_owners(void *first)
{
    for (look_owner *owner = first, *next; owner; owner = next) {
        next = owner->next;
        free(owner);
    }
}

void looks_free(looks_index *index)
{
    tdestroy(index->tree, free_owners);
    index->tree = NULL;
}
