/* Decisions about races and laps. Each is stored, and then passed on to the running rooms. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/core/base/names.h"
#include "server/store/fleet/choices.h"
#include "server/store/season/season.h"
#include "server/store/steward/steward.h"

enum { MAX_PENALTY_S = 3600, MAX_TOTAL_PENALTY_S = 86400 };

static int64_t number_in(const char *word)
{
    size_t digits = strspn(word, "0123456789");
    return digits <= 18 && !word[digits] ? strtoll(word, NULL, 10) : 0;
}

static bool race_is(store *db, int64_t race_id, const char *state)
{
    return sql_int(db, "SELECT state = ? FROM races WHERE race_id = ?", TEXT(state), INT(race_id));
}

static int64_t named_race(steward *self)
{
    const char *word = self->words[0];
    int64_t race_id =
        sql_int(self->db, "SELECT race_id FROM races WHERE race_id = ?", INT(number_in(word)));
    if (!race_id)
        sql_refuse(self->db, "there is no race %s: `races` lists their numbers", word);
    return race_id;
}

bool race_require_open(store *db, int64_t race_id)
{
    return !race_is(db, race_id, "final") ||
           sql_refuse(db, "the results of race %lld are final: reopen it first",
                      (long long)race_id);
}

typedef struct {
    int64_t race_id, grid;
    char name[RECORD_NAME_SIZE];
} race_entry;

/* By the names in the results, so that the server's own bots can be named too. */
static race_entry named_entry(steward *self)
{
    race_entry entry = {.race_id = named_race(self)};
    race_require_open(self->db, entry.race_id);
    if (race_is(self->db, entry.race_id, "abandoned"))
        sql_refuse(self->db, "race %lld was abandoned, so it has no results",
                   (long long)entry.race_id);
    sqlite3_stmt *rows = sql_query(self->db,
                                   "SELECT grid, coalesce(name, bot_name) FROM entries "
                                   "LEFT JOIN drivers USING (driver_id) WHERE race_id = ? "
                                   "ORDER BY driver_id IS NULL",
                                   INT(entry.race_id));
    int64_t meant_grid = 0;
    choice_recall(self->db, "grid", "", &meant_grid, sizeof meant_grid);
    while (sql_next(self->db, rows)) {
        sql_row row = {rows, 0};
        entry.grid = take_int(&row);
        take_text(&row, entry.name, sizeof entry.name);
        if (meant_grid ? entry.grid == meant_grid : name_equal(entry.name, self->words[1])) {
            choice_note(self->db, "grid", "", &entry.grid, sizeof entry.grid);
            return entry;
        }
    }
    sql_refuse(self->db, "%s was not in race %lld", self->words[1], (long long)entry.race_id);
    return entry;
}

static void pass_on(store *db, answer_decision decision)
{
    if (decision.race_id) {
        sql_row row = {sql_query(db, "SELECT round_id, slot FROM races WHERE race_id = ?",
                                 INT(decision.race_id)),
                       0};
        if (sql_next(db, row.statement)) {
            decision.round_id = take_int(&row);
            decision.slot = take_u32(&row);
        }
    }
    store_answer(db, &(record_answer){.kind = ANSWER_DECISION, .ok = true, .decision = decision});
}

void race_decide(store *db, int64_t race_id, int64_t grid, decision_kind kind, int32_t penalty_ms)
{
    sql_run(db,
            "INSERT INTO decisions (race_id, grid, penalty_ms, disqualified, log_id) "
            "VALUES (?, ?, ?, iif(?, NULL, ?), (SELECT max(log_id) FROM log))",
            INT(race_id), INT(grid), INT(penalty_ms), INT(kind == DECISION_PENALTY),
            INT(kind == DECISION_DISQUALIFY));
    race_reclassify(db, race_id);
    pass_on(db, (answer_decision){.kind = kind,
                                  .race_id = race_id,
                                  .grid = (uint32_t)grid,
                                  .penalty_ms = penalty_ms});
}

static void decide(steward *self, const race_entry *entry, decision_kind kind, int32_t penalty_ms,
                   const char *what)
{
    store *db = self->db;
    race_decide(db, entry->race_id, entry->grid, kind, penalty_ms);
    int64_t position = sql_int(db, "SELECT position FROM entries WHERE race_id = ? AND grid = ?",
                               INT(entry->race_id), INT(entry->grid));
    if (position)
        steward_say(self, "%s: %s in race %lld, now in position %lld", entry->name, what,
                    (long long)entry->race_id, (long long)position);
    else
        steward_say(self, "%s: %s in race %lld, which is still running", entry->name, what,
                    (long long)entry->race_id);
}

classify_place race_place_of(store *db, int64_t race_id, int64_t grid)
{
    classify_sheet sheet;
    race_read_sheet(db, race_id, &sheet);
    classify(&sheet);
    return sheet.places[(uint32_t)(grid - 1) % FIELD_SEATS];
}

void steward_penalty(steward *self)
{
    race_entry entry = named_entry(self);
    char *unit;
    double seconds = strtod(self->words[2], &unit);
    if ((*unit && strcmp(unit, "s") != 0) ||
        !(fabs(seconds) >= 0.001 && fabs(seconds) <= MAX_PENALTY_S)) {
        sql_refuse(self->db, "a penalty is seconds, such as 5 or -2.5, and at most %d, not \"%s\"",
                   MAX_PENALTY_S, self->words[2]);
        return;
    }
    int64_t added_ms = llround(seconds * 1000),
            before_ms = race_place_of(self->db, entry.race_id, entry.grid).penalty_ms;
    if (before_ms + added_ms < 0)
        sql_refuse(self->db, "%s has only %g s of penalties to take off", entry.name,
                   (double)before_ms / 1000);
    if (before_ms + added_ms > MAX_TOTAL_PENALTY_S * 1000)
        sql_refuse(self->db, "penalties may not add up to more than a day");
    char what[32];
    snprintf(what, sizeof what, "%+.10g s", (double)added_ms / 1000);
    steward_log(self, entry.name, what, 3, entry.race_id, 0);
    steward_publish(self, what, 3, 0);
    decide(self, &entry, DECISION_PENALTY, (int32_t)added_ms, what);
}

static void set_disqualified(steward *self, bool disqualified)
{
    race_entry entry = named_entry(self);
    if ((race_place_of(self->db, entry.race_id, entry.grid).status == CLASSIFY_DISQUALIFIED) ==
        disqualified)
        sql_refuse(self->db, "%s is %s disqualified", entry.name, disqualified ? "already" : "not");
    steward_log(self, entry.name, "", 2, entry.race_id, 0);
    steward_publish(self, "", 2, 0);
    decide(self, &entry, disqualified ? DECISION_DISQUALIFY : DECISION_REINSTATE, 0,
           disqualified ? "disqualified" : "reinstated");
}

void steward_disqualify(steward *self)
{
    set_disqualified(self, true);
}

void steward_reinstate(steward *self)
{
    set_disqualified(self, false);
}

/* The race that a qualifying session set the grid for, and that pays its pole. */
static int64_t race_after(store *db, int64_t round_id, uint32_t slot)
{
    return sql_int(db,
                   "SELECT race_id FROM races WHERE round_id = ? AND slot > ? AND "
                   "state <> 'abandoned' ORDER BY slot",
                   INT(round_id), INT(slot));
}

static void set_voided(steward *self, bool voided)
{
    store *db = self->db;
    int64_t lap_id = number_in(self->words[0]);
    sql_row row = {sql_query(db,
                             "SELECT l.driver_id, name, board_id, event_board_id, l.race_id, "
                             "q.round_id, q.slot, coalesce(e.grid, q.arrival), key, set_at, lap_ms "
                             "FROM laps l JOIN drivers USING (driver_id) "
                             "LEFT JOIN qualifying_laps q USING (lap_id) LEFT JOIN entries e "
                             "ON e.race_id = l.race_id AND e.driver_id = l.driver_id "
                             "WHERE lap_id = ?",
                             INT(lap_id)),
                   0};
    if (!sql_next(db, row.statement)) {
        sql_refuse(db, "there is no lap %s", self->words[0]);
        return;
    }
    char name[RECORD_NAME_SIZE];
    int64_t driver_id = take_int(&row);
    take_text(&row, name, sizeof name);
    int64_t board_id = take_int(&row), event_board_id = take_int(&row), race_id = take_int(&row);
    answer_decision decision = {.kind = voided ? DECISION_VOID : DECISION_UNVOID,
                                .race_id = race_id,
                                .round_id = take_int(&row)};
    decision.slot = take_u32(&row);
    decision.grid = take_u32(&row);
    take_bytes(&row, decision.key, sizeof decision.key);
    decision.lap_set_unix_ms = take_int(&row);
    decision.lap_ms = take_u32(&row);
    race_require_open(db, race_id ? race_id : race_after(db, decision.round_id, decision.slot));
    if (!sql_run(db, "UPDATE laps SET voided = ?1 WHERE lap_id = ?2 AND voided <> ?1", INT(voided),
                 INT(lap_id)))
        sql_refuse(db, "lap %lld is %s void", (long long)lap_id, voided ? "already" : "not");
    board_recount(db, board_id, driver_id);
    board_recount(db, event_board_id, driver_id);
    race_reclassify(db, race_id);
    qualifying_reclassify(db, decision.round_id, decision.slot);
    pass_on(db, decision);
    steward_log(self, name, "", 1, race_id, lap_id);
    steward_publish(self, "", 1, 0);
    steward_say(self, "lap %lld by %s %s", (long long)lap_id, name,
                voided ? "is void" : "stands again");
}

void steward_void(steward *self)
{
    set_voided(self, true);
}

void steward_unvoid(steward *self)
{
    set_voided(self, false);
}

static void set_state(steward *self, const char *state, decision_kind kind)
{
    store *db = self->db;
    int64_t race_id = named_race(self);
    if (race_is(db, race_id, "running"))
        sql_refuse(db, "race %lld is still running", (long long)race_id);
    if (race_is(db, race_id, state))
        sql_refuse(db, "race %lld is already %s", (long long)race_id, state);
    /* A false start would count as a round in which nobody scored. */
    if (race_is(db, race_id, "abandoned") &&
        !sql_int(db, "SELECT max(laps) FROM entries WHERE race_id = ?", INT(race_id)))
        sql_refuse(db, "nobody completed a lap in race %lld", (long long)race_id);
    if (kind != DECISION_REOPEN && !race_is(db, race_id, "provisional"))
        sql_refuse(db, "race %lld is %s: reopen it first", (long long)race_id,
                   race_is(db, race_id, "final") ? "final" : "abandoned");
    int64_t rerun_id =
        sql_int(db,
                "SELECT b.race_id FROM races a JOIN races b USING (round_id, slot) "
                "WHERE a.race_id = ?1 AND b.race_id <> ?1 AND b.state <> 'abandoned'",
                INT(race_id));
    if (rerun_id)
        sql_refuse(db, "race %lld was run in place of race %lld: abandon that one first",
                   (long long)rerun_id, (long long)race_id);
    pass_on(db, (answer_decision){.kind = kind, .race_id = race_id});
    sql_run(db, "UPDATE races SET state = ? WHERE race_id = ?", TEXT(state), INT(race_id));
    steward_log(self, "", "", 1, race_id, 0);
    if (kind != DECISION_FINAL)
        steward_publish(self, "", 1, 0);
    race_rescore(db, race_id);
    steward_say(self, "race %lld is %s", (long long)race_id, state);
}

void steward_final(steward *self)
{
    set_state(self, "final", DECISION_FINAL);
}

void steward_abandon(steward *self)
{
    set_state(self, "abandoned", DECISION_ABANDON);
}

void steward_reopen(steward *self)
{
    set_state(self, "provisional", DECISION_REOPEN);
}
