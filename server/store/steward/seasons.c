/* Decisions about a championship: points, grid drops, warnings, teams and sign-ups. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/season/season.h"
#include "server/store/steward/steward.h"

enum { MAX_POINTS = 10000, MAX_OWED_PLACES = 99 };

/* Who a command's first two words name. */
typedef struct {
    int64_t championship_id, holder_id;
    bool is_team;
    char championship[RECORD_LABEL_SIZE], name[RECORD_NAME_SIZE];
    char class[RECORD_NAME_SIZE]; /* In which points count. */
} competitor;

#define IS_HOLDER "(championship_id, is_team, holder_id) = (?1, ?2, ?3)"
#define HOLDER_IDS(who) INT((who)->championship_id), INT((who)->is_team), INT((who)->holder_id)

static competitor named_competitor(steward *self, const char *name, bool may_be_team)
{
    store *db = self->db;
    competitor who = {0};
    who.championship_id =
        sql_int(db, "SELECT championship_id FROM championships WHERE name = ?",
                TEXT(stored_name(db, STORED_CHAMPIONSHIP, self->words[0], who.championship)));
    if (!who.championship_id)
        sql_refuse(db, "there is no championship named %s", self->words[0]);
    who.holder_id = driver_meant(db, name);
    int64_t team_id = may_be_team ? team_named(db, who.championship_id, name) : 0;
    /* A name that is both a team's and a driver's means the team, unless that driver is in the
     * standings. So nobody gets a team's points just by driving under its name. */
    who.is_team = team_id && !sql_int(db,
                                      "SELECT 1 FROM ranks WHERE (championship_id, is_team, "
                                      "holder_id) = (?, 0, ?)",
                                      INT(who.championship_id), INT(who.holder_id));
    if (who.is_team)
        who.holder_id = team_id;
    sql_row row = {sql_query(db,
                             who.is_team ? "SELECT name FROM teams WHERE team_id = ?"
                                         : "SELECT name FROM drivers WHERE driver_id = ?",
                             INT(who.holder_id)),
                   0};
    if (sql_next(db, row.statement))
        take_text(&row, who.name, sizeof who.name);
    else
        sql_refuse(db, "there is no driver %snamed %s", may_be_team ? "or team " : "", name);
    return who;
}

static long signed_amount(steward *self, const char *of_what, long most)
{
    char *rest;
    long amount = strtol(self->words[2], &rest, 10);
    if (!*rest && amount && amount >= -most && amount <= most)
        return amount;
    sql_refuse(self->db, "%s are a whole number, such as 3 or -3, and at most %ld, not \"%s\"",
               of_what, most, self->words[2]);
    return 0;
}

typedef struct {
    long points, grid_drop, warnings;
} sanction;

static void impose(steward *self, const competitor *who, sanction given, const char *what)
{
    store *db = self->db;
    steward_log(self, who->name, what, given.warnings ? 2 : 3, 0, 0);
    steward_publish(self, what, given.warnings ? 2 : 3, who->championship_id);
    sql_run(
        db,
        "INSERT INTO sanctions (log_id, championship_id, is_team, holder_id, points, grid_drop, "
        "warnings, class) VALUES ((SELECT max(log_id) FROM log), ?, ?, ?, ?, ?, ?, ?)",
        HOLDER_IDS(who), INT(given.points), INT(given.grid_drop), INT(given.warnings),
        TEXT(who->class));
    char notice[RECORD_TEXT_SIZE];
    snprintf(notice, sizeof notice, "Stewards: %s gets %s%s%s", who->name, what,
             self->public_reason[0] ? ": " : ".", self->public_reason);
    season_announce(db, who->championship_id, notice);
}

/* A driver races in one class at a time, but a team may have cars in several. */
static void take_present_class(steward *self, competitor *who)
{
    store *db = self->db;
    int64_t classes = sql_int(db, "SELECT count(*) FROM ranks WHERE " IS_HOLDER " AND class <> ''",
                              HOLDER_IDS(who));
    sql_row row = {
        sql_query(db,
                  who->is_team
                      ? "SELECT class FROM ranks WHERE " IS_HOLDER " ORDER BY class DESC"
                      : "SELECT class FROM round_scores WHERE championship_id = ?1 AND NOT ?2 "
                        "AND driver_id = ?3 ORDER BY round_id DESC LIMIT 1",
                  HOLDER_IDS(who)),
        0};
    if (sql_next(db, row.statement))
        take_text(&row, who->class, sizeof who->class);
    if (who->is_team && classes > 1)
        sql_refuse(db, "%s races in more than one class: name one, as in %s/%s", who->name,
                   who->name, who->class);
}

static bool is_in_any_standings(store *db, const char *name)
{
    return sql_int(db,
                   "SELECT 1 FROM teams WHERE same_name(name, ?) UNION ALL "
                   "SELECT 1 FROM ranks WHERE is_team = 0 AND holder_id = ?",
                   TEXT(name), INT(driver_named(db, name)));
}

/* Takes NAME or NAME/CLASS. */
static competitor named_with_class(steward *self)
{
    const char *word = self->words[1], *slash = strrchr(word, '/');
    car_kind car;
    if (!slash || !car_kind_named(slash + 1, &car) || is_in_any_standings(self->db, word)) {
        competitor who = named_competitor(self, word, true);
        take_present_class(self, &who);
        return who;
    }
    char name[RECORD_LABEL_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(slash - word), word);
    competitor who = named_competitor(self, name, true);
    snprintf(who.class, sizeof who.class, "%s", car_specs[car].name);
    if (!sql_int(self->db, "SELECT 1 FROM ranks WHERE " IS_HOLDER " AND class = ?4",
                 HOLDER_IDS(&who), TEXT(who.class)))
        sql_refuse(self->db, "%s has not raced in the class %s", who.name, who.class);
    return who;
}

void steward_points(steward *self)
{
    competitor who = named_with_class(self);
    long points = signed_amount(self, "points", MAX_POINTS);
    char what[64];
    snprintf(what, sizeof what, "%+ld %s%spoint%s", points, who.class, who.class[0] ? " " : "",
             labs(points) == 1 ? "" : "s");
    impose(self, &who, (sanction){.points = points}, what);
    season_review(self->db, who.championship_id, who.is_team, who.holder_id);
    seasons_settle(self->db);
    steward_say(self, "%s: %s in %s, now on %lld", who.name, what, who.championship,
                (long long)sql_int(self->db,
                                   "SELECT points FROM ranks WHERE " IS_HOLDER " AND class = ?4",
                                   HOLDER_IDS(&who), TEXT(who.class)));
}

void steward_grid_drop(steward *self)
{
    competitor who = named_competitor(self, self->words[1], false);
    long places = signed_amount(self, "places", RECORD_MAX_ENTRANTS);
    long owed = (long)sql_int(
        self->db, "SELECT places FROM grid_drops WHERE championship_id = ? AND driver_id = ?",
        INT(who.championship_id), INT(who.holder_id));
    if (places < 0 && owed + places < 0)
        sql_refuse(self->db, "%s has only %ld places still to drop", who.name, owed > 0 ? owed : 0);
    if (owed + places > MAX_OWED_PLACES)
        sql_refuse(self->db, "grid drops may not add up to more than %d places", MAX_OWED_PLACES);
    char what[48];
    snprintf(what, sizeof what, places > 0 ? "a %ld-place grid drop" : "%ld off a grid drop",
             labs(places));
    /* `owed` is negative if a drop was cancelled while it was being served. That must not reduce
     * this one. */
    long credit = owed < 0 ? -owed : 0;
    impose(self, &who, (sanction){.grid_drop = places + credit}, what);
    steward_say(self, "%s: places to drop on the next grid of %s: %ld", who.name, who.championship,
                owed + places + credit);
}

void steward_warn(steward *self)
{
    competitor who = named_competitor(self, self->words[1], false);
    impose(self, &who, (sanction){.warnings = 1}, "a warning");
    steward_say(self, "%s: warning number %lld in %s", who.name,
                (long long)sql_int(self->db,
                                   "SELECT sum(warnings) FROM sanctions WHERE (championship_id, "
                                   "is_team, holder_id) = (?, 0, ?)",
                                   INT(who.championship_id), INT(who.holder_id)),
                who.championship);
}

static bool sign_up_is(store *db, const competitor *who, const char *state)
{
    return sql_int(db, "SELECT state = ? FROM sign_ups WHERE championship_id = ? AND driver_id = ?",
                   TEXT(state), INT(who->championship_id), INT(who->holder_id));
}

/* Returns the reserve who has moved up as a result, or 0. */
static int64_t answer_sign_up(steward *self, const competitor *who, const char *state)
{
    steward_log(self, who->name, who->championship, 2, 0, 0);
    if (!sql_run(self->db,
                 "UPDATE sign_ups SET state = ?, log_id = (SELECT max(log_id) FROM log) "
                 "WHERE championship_id = ? AND driver_id = ?",
                 TEXT(state), INT(who->championship_id), INT(who->holder_id)))
        sql_refuse(self->db, "%s has not signed up for %s: `sign-ups` lists who has", who->name,
                   who->championship);
    int64_t moved_id = reserves_move_up(self->db, who->championship_id);
    season_announce(self->db, who->championship_id, "");
    return moved_id;
}

void steward_accept(steward *self)
{
    competitor who = named_competitor(self, self->words[1], false);
    if (sign_up_is(self->db, &who, "entered") || sign_up_is(self->db, &who, "reserve"))
        sql_refuse(self->db, "%s has already been accepted", who.name);
    answer_sign_up(self, &who, "reserve");
    steward_say(self,
                sign_up_is(self->db, &who, "entered") ? "%s is on the entry list of %s"
                                                      : "%s is a reserve, because %s is full",
                who.name, who.championship);
}

void steward_decline(steward *self)
{
    competitor who = named_competitor(self, self->words[1], false);
    if (sql_int(self->db,
                "SELECT is_entered FROM lineups JOIN drivers USING (folded) "
                "WHERE championship_id = ? AND driver_id = ?",
                INT(who.championship_id), INT(who.holder_id)))
        sql_refuse(self->db, "%s is entered by the configuration: take them out of `entry` first",
                   who.name);
    if (sign_up_is(self->db, &who, "declined"))
        sql_refuse(self->db, "%s has already been declined", who.name);
    answer_driver moved;
    driver_read(self->db, answer_sign_up(self, &who, "declined"), &moved);
    steward_say(self, "%s is declined for %s%s%s", who.name, who.championship,
                moved.driver_id ? ", and the place goes to " : "", moved.name);
}
