#include "server/core/room/parts/conduct.h"

#include <string.h>

enum { FORGIVEN_MS = 2 * 60 * 1000, WARNING_STRIKES = 2, BARRING_STRIKES = 4 };

static size_t index_of(const conduct_book *book, const uint8_t *key)
{
    size_t at = 0;
    while (at < CONDUCT_DRIVERS && memcmp(book->entries[at].key, key, LEAGUE_KEY_BYTES) != 0)
        at++;
    return at;
}

static int64_t strikes_of(const struct conduct_entry *entry, int64_t unix_ms)
{
    return entry->clear_unix_ms > unix_ms ? (entry->clear_unix_ms - unix_ms - 1) / FORGIVEN_MS + 1
                                          : 0;
}

conduct_standing conduct_of(const conduct_book *book, const uint8_t *key, int64_t unix_ms)
{
    size_t at = index_of(book, key);
    int64_t strikes = at < CONDUCT_DRIVERS ? strikes_of(&book->entries[at], unix_ms) : 0;
    if (strikes == 0)
        return CONDUCT_CLEAN;
    if (book->entries[at].is_barred)
        return CONDUCT_BARRED;
    return strikes >= WARNING_STRIKES ? CONDUCT_WARNED : CONDUCT_NOTED;
}

static struct conduct_entry *entry_for(conduct_book *book, const uint8_t *key, int64_t unix_ms)
{
    size_t at = index_of(book, key);
    if (at < CONDUCT_DRIVERS && book->entries[at].clear_unix_ms > unix_ms)
        return &book->entries[at];
    if (at == CONDUCT_DRIVERS) {
        at = 0;
        for (size_t i = 1; i < CONDUCT_DRIVERS; i++)
            if (book->entries[i].clear_unix_ms < book->entries[at].clear_unix_ms)
                at = i;
    }
    book->entries[at] = (struct conduct_entry){.clear_unix_ms = unix_ms};
    memcpy(book->entries[at].key, key, LEAGUE_KEY_BYTES);
    return &book->entries[at];
}

conduct_standing conduct_strike(conduct_book *book, const uint8_t *key, int64_t unix_ms)
{
    struct conduct_entry *entry = entry_for(book, key, unix_ms);
    entry->clear_unix_ms += FORGIVEN_MS;
    if (entry->is_barred || strikes_of(entry, unix_ms) >= BARRING_STRIKES) {
        entry->is_barred = true;
        entry->clear_unix_ms = unix_ms + (int64_t)CONDUCT_BARRED_MINUTES * 60 * 1000;
    }
    return conduct_of(book, key, unix_ms);
}
