/* The stewards' review of an incident's verdict. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "server/core/base/names.h"
#include "server/store/fleet/choices.h"
#include "server/store/steward/steward.h"

typedef struct {
    int64_t incident_id, race_id;
    uint32_t grids[2], fault_grid, penalty_ms;
    bool black_flag;
    char names[2][RECORD_NAME_SIZE];
} review;

static bool read_incident(steward *self, review *found)
{
    store *db = self->db;
    sql_row row = {sql_query(db,
                             "SELECT incident_id, i.race_id, grid, other_grid, fault_grid, "
                             "i.penalty_ms, i.black_flag, driver, other "
                             "FROM race_incidents i JOIN incidents USING (incident_id) "
                             "WHERE incident_id = ?",
                             TEXT(self->words[0])),
                   0};
    if (!sql_next(db, row.statement))
        return sql_refuse(db, "there is no incident %s: `incidents RACE` lists their numbers",
                          self->words[0]);
    found->incident_id = take_int(&row);
    found->race_id = take_int(&row);
    found->grids[0] = take_u32(&row);
    found->grids[1] = take_u32(&row);
    found->fault_grid = take_u32(&row);
    found->penalty_ms = take_u32(&row);
    found->black_flag = take_int(&row);
    take_text(&row, found->names[0], sizeof found->names[0]);
    take_text(&row, found->names[1], sizeof found->names[1]);
    return race_require_open(db, found->race_id);
}

static void save_review(steward *self, const review *made, uint32_t fault_grid,
                        size_t first_reason_word)
{
    const char *blamed = fault_grid ? made->names[fault_grid != made->grids[0]] : "";
    char what[96];
    int used = snprintf(what, sizeof what, "incident %lld, ", (long long)made->incident_id);
    snprintf(what + used, sizeof what - (size_t)used, "%s at fault", *blamed ? blamed : "nobody");
    steward_log(self, blamed, what, first_reason_word, made->race_id, 0);
    steward_publish(self, what, first_reason_word, 0);
    /* Confirming with no words keeps the reason that was given before. */
    sql_run(self->db,
            "UPDATE race_incidents SET fault_grid = ?1, reviewed = 1, public_reason = "
            "coalesce((SELECT nullif(reason, '') FROM log ORDER BY log_id DESC), "
            "iif(fault_grid IS ?1, public_reason, NULL)) "
            "WHERE incident_id = ?2",
            INT_OR_NULL(fault_grid), INT(made->incident_id));
    steward_say(self, "%s", what);
}

/* Takes back the penalty or black flag that the server gave for an overturned verdict, unless the
 * stewards have lifted it already. */
static void lift_sanctions(steward *self, const review *made)
{
    store *db = self->db;
    record_incident lifted = {
        .race_id = made->race_id,
        .at_unix_ms = self->by->at_unix_ms,
        .number = (uint32_t)(made->incident_id - record_incident_id(made->race_id, 0)),
        .grid = made->grids[0],
        .reason = "overturned by the stewards"};
    memcpy(lifted.driver, made->names[0], sizeof lifted.driver);
    classify_place place = race_place_of(db, made->race_id, made->grids[0]);
    uint32_t lifted_ms = MIN(made->penalty_ms, place.penalty_ms);
    if (lifted_ms)
        incident_decide(db, &lifted, DECISION_PENALTY, -(int32_t)lifted_ms);
    if (made->black_flag && place.status == CLASSIFY_DISQUALIFIED)
        incident_decide(db, &lifted, DECISION_REINSTATE, 0);
    sql_run(db, "UPDATE race_incidents SET penalty_ms = 0, black_flag = 0 WHERE incident_id = ?",
            INT(made->incident_id));
}

void steward_confirm(steward *self)
{
    review made = {0};
    if (read_incident(self, &made))
        save_review(self, &made, made.fault_grid, 1);
}

void steward_overturn(steward *self)
{
    review made = {0};
    if (!read_incident(self, &made))
        return;
    const char *blamed = self->words[1];
    uint32_t fault_grid = 0;
    for (size_t i = 0; i < 2; i++)
        if (made.grids[i] && name_equal(made.names[i], blamed))
            fault_grid = made.grids[i];
    choice_settle(self->db, "grid", "", &fault_grid, sizeof fault_grid);
    if (!fault_grid && !name_equal(blamed, "nobody") && !name_equal(blamed, "none"))
        sql_refuse(self->db, "%s was not in incident %s: name one of its drivers, or nobody",
                   blamed, self->words[0]);
    else if (fault_grid == made.fault_grid)
        sql_refuse(self->db, "%s is at fault already: `confirm` lets that stand", blamed);
    save_review(self, &made, fault_grid, 2);
    lift_sanctions(self, &made);
}
