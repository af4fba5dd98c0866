/* The list of members. Every time in it is by PostgreSQL's clock. */
#include <unistd.h>

#include "server/fleet/log.h"

enum { CALLS_MISSED_S = 3 }; /* A running member answers once a second. */

#define SILENT_MS "(extract(epoch FROM now() - seen_at) * 1000)::bigint"

bool roll_has_running(postgres *pg, const char *name)
{
    static const char query[] =
        "SELECT FROM chicane_members WHERE name = $1 AND run <> 0 AND " SILENT_MS " < $2";
    if (!postgres_run(pg, query, PG_TEXT(name), PG_INT(CALLS_MISSED_S * 1000)))
        return false;
    sleep(CALLS_MISSED_S);
    return postgres_run(pg, query, PG_TEXT(name), PG_INT(CALLS_MISSED_S * 1000));
}

bool roll_enlist(postgres *pg, member_card *card, int64_t run)
{
    if (postgres_run(pg, "SELECT chicane_enlist($1, $2, $3)", PG_TEXT(card->name),
                     PG_INT(card->number), PG_INT(run)))
        card->number = (uint32_t)postgres_take_int(&(postgres_row){pg, 0, 0});
    return postgres_is_well(pg);
}

/* A statement does not see its own changes, so the member's row comes from the update. */
static const char call_query[] =
    "WITH own AS (UPDATE chicane_members SET seen_at = now(), position = $3, "
    " notice = nullif($4, '') WHERE name = $1 AND run = $2 RETURNING *) "
    "SELECT name, number, run, greatest(" SILENT_MS ", 0), greatest(head - position, 0), notice "
    "FROM chicane_fleet, (SELECT * FROM own UNION ALL "
    " SELECT * FROM chicane_members WHERE name NOT IN (SELECT name FROM own)) m ORDER BY name";

json_t *roll_call(postgres *pg, const member_card *card, int64_t run, const char *notice,
                  bool *has_twin)
{
    int rows = postgres_run(pg, call_query, PG_TEXT(card->name), PG_INT(run),
                            PG_INT(card->place.position), PG_TEXT(notice));
    if (!postgres_is_well(pg))
        return NULL;
    json_t *members = json_array();
    bool is_listed = false;
    for (int i = 0; i < rows; i++) {
        postgres_row row = {pg, i, 0};
        const char *name = postgres_take_text(&row);
        json_int_t number = postgres_take_int(&row);
        int64_t its_run = postgres_take_int(&row);
        json_int_t silent_ms = postgres_take_int(&row), behind = postgres_take_int(&row);
        bool is_self = strcmp(name, card->name) == 0;
        if (is_self) {
            is_listed = its_run != 0;
            *has_twin = is_listed && its_run != run;
        }
        json_array_append_new(members, json_pack("{ss sI sb sI sI so?}", "name", name, "number",
                                                 number, "is_self", is_self, "silent_ms", silent_ms,
                                                 "behind", behind, "notice",
                                                 json_loads(postgres_take_text(&row), 0, NULL)));
    }
    /* A twin has stopped, or someone has emptied the list. */
    member_card again = *card;
    if (!is_listed)
        roll_enlist(pg, &again, run);
    return members;
}

void roll_sign_off(postgres *pg, const char *name, int64_t run)
{
    postgres_run(pg,
                 "UPDATE chicane_members SET run = 0, notice = NULL WHERE name = $1 AND run = $2",
                 PG_TEXT(name), PG_INT(run));
}
