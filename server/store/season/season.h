/* Championships in the store. All of this runs inside a transaction. */
#ifndef SERVER_STORE_SEASON_SEASON_H
#define SERVER_STORE_SEASON_SEASON_H

#include "server/store/internal.h"

/* setup.c: what the configuration says. */
int64_t championship_for(store *db, const char *name);
void championship_save(store *db, const record *item);
void scale_save(store *db, const record_scale *scale);
void calendar_clear(store *db, const char *server);
void calendar_save(store *db, const record *item);
/* In any spelling; 0 if there is none. */
int64_t team_named(store *db, int64_t championship_id, const char *name);

/* scores.c: each race's points, and the running totals. */
/* After any change to the race's result or state. A final race keeps the points that it has. */
void race_rescore(store *db, int64_t race_id);
void round_rescore(store *db, int64_t round_id);
/* Replaces the race's rows of `scores` with those that `add_scores` inserts. */
typedef void race_scorer(store *db, int64_t race_id);
void race_take_scores(store *db, int64_t race_id, race_scorer *add_scores);
/* Gives the driver's score in a race to another team, or with 0 to none. */
void race_set_team(store *db, int64_t race_id, int64_t driver_id, int64_t team_id);
/* For a database that has just been migrated. */
void races_score_all(store *db);

/* standings.c */
/* Marks it for seasons_settle, which ends every transaction that may have done so. */
void season_unsettle(store *db, int64_t championship_id);
/* Marks a driver or a team whose total may have changed without a race. */
void season_review(store *db, int64_t championship_id, bool is_team, int64_t holder_id);
/* Ranks the championships that have changed, and tells the core. */
void seasons_settle(store *db);

/* news.c: what the core is told. */
/* `notice` (may be empty) is for the drivers in its rooms. */
void season_announce(store *db, int64_t championship_id, const char *notice);
void season_announce_points(store *db, int64_t championship_id);
answer_hook answer_at_commit; /* Its context is the store. */
void seasons_load(store *db, answer_hook *hook, void *context);

/* sign_ups.c */
void sign_up_save(store *db, const record_sign_up *asked);
/* Enters reserves, in their order, while there are places. Returns the last one's id, or 0. */
int64_t reserves_move_up(store *db, int64_t championship_id);

#endif
