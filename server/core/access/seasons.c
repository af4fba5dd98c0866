#include "server/core/access/seasons.h"

#include "server/core/base/memory.h"

#define KIND(kind) (1U << (kind))
#define ANY_SIGN_UP                                                                                \
    (KIND(SEASON_PENDING) | KIND(SEASON_ENTERED) | KIND(SEASON_RESERVE) | KIND(SEASON_DECLINED))

typedef struct season_entry season_entry;

static season_entry entry_for(const char *championship, season_fact_kind kind, const char *name)
{
    season_entry entry = {.kind = kind};
    name_fold(championship, entry.championship);
    name_fold(name, entry.name);
    return entry;
}

void seasons_update(season_book *book, const record_answer *answer)
{
    const char *championship = answer->season.championship;
    season_entry replaced = entry_for(championship, SEASON_PENDING, "");
    season_book fresh = {0};
    for (size_t i = 0; i < book->count; i++)
        if (strcmp(book->entries[i].championship, replaced.championship) != 0)
            *MEMORY_APPEND(fresh.entries, fresh.count) = book->entries[i];
    const season_fact *facts = answer->payload;
    for (size_t i = 0; i < answer->payload_bytes / sizeof *facts; i++) {
        season_entry *entry = MEMORY_APPEND(fresh.entries, fresh.count);
        *entry = entry_for(championship, facts[i].kind, facts[i].name);
        entry->places = facts[i].places;
    }
    seasons_free(book);
    *book = fresh;
}

void seasons_free(season_book *book)
{
    free(book->entries);
    *book = (season_book){0};
}

static season_entry *find(const season_book *book, const char *championship, unsigned kinds,
                          const char *name)
{
    if (book->count == 0)
        return NULL;
    season_entry wanted = entry_for(championship, SEASON_PENDING, name);
    for (season_entry *entry = book->entries; entry < book->entries + book->count; entry++)
        if (kinds & KIND(entry->kind) && strcmp(entry->name, wanted.name) == 0 &&
            strcmp(entry->championship, wanted.championship) == 0)
            return entry;
    return NULL;
}

bool seasons_have(const season_book *book, const char *championship, season_fact_kind kind,
                  const char *name)
{
    return find(book, championship, KIND(kind), name) != NULL;
}

bool seasons_sign_up_of(const season_book *book, const char *championship, const char *driver,
                        season_fact_kind *state)
{
    const season_entry *entry = find(book, championship, ANY_SIGN_UP, driver);
    if (entry)
        *state = entry->kind;
    return entry != NULL;
}

size_t seasons_count(const season_book *book, const char *championship, season_fact_kind kind)
{
    season_entry wanted = entry_for(championship, kind, "");
    size_t count = 0;
    for (size_t i = 0; i < book->count; i++)
        count += book->entries[i].kind == kind &&
                 strcmp(book->entries[i].championship, wanted.championship) == 0;
    return count;
}

uint32_t seasons_grid_drop(const season_book *book, const char *championship, const char *driver)
{
    const season_entry *entry = find(book, championship, KIND(SEASON_GRID_DROP), driver);
    return entry ? entry->places : 0;
}

void seasons_note_sign_up(season_book *book, const char *championship, const char *driver)
{
    *MEMORY_APPEND(book->entries, book->count) = entry_for(championship, SEASON_PENDING, driver);
}

void seasons_serve_grid_drop(season_book *book, const char *championship, const char *driver,
                             uint32_t places)
{
    season_entry *entry = find(book, championship, KIND(SEASON_GRID_DROP), driver);
    if (entry)
        entry->places -= places < entry->places ? places : entry->places;
}
