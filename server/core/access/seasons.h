/* What the store has said of each championship: sign-ups, grid drops and the rounds raced. It is
 * cached so that a join or a grid never waits for the disk. */
#ifndef SERVER_CORE_ACCESS_SEASONS_H
#define SERVER_CORE_ACCESS_SEASONS_H

#include "server/core/base/names.h"
#include "server/core/records.h"

/* All zeros is empty. */
typedef struct {
    struct season_entry {
        char championship[NAME_FOLDED_SIZE], name[NAME_FOLDED_SIZE];
        season_fact_kind kind;
        uint32_t places;
    } * entries;
    size_t count;
} season_book;

/* Takes an ANSWER_SEASON. */
void seasons_update(season_book *book, const record_answer *answer);
void seasons_free(season_book *book);

bool seasons_have(const season_book *book, const char *championship, season_fact_kind kind,
                  const char *name);
/* False if the driver has not signed up. */
bool seasons_sign_up_of(const season_book *book, const char *championship, const char *driver,
                        season_fact_kind *state);
size_t seasons_count(const season_book *book, const char *championship, season_fact_kind kind);
uint32_t seasons_grid_drop(const season_book *book, const char *championship, const char *driver);

/* These change the cache at once, without waiting for the store's answer. */
void seasons_note_sign_up(season_book *book, const char *championship, const char *driver);
void seasons_serve_grid_drop(season_book *book, const char *championship, const char *driver,
                             uint32_t places);

#endif
