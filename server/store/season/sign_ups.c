/* Drivers' requests to join a championship, and its reserves. */
#include <stdio.h>

#include "server/store/season/season.h"

void sign_up_save(store *db, const record_sign_up *asked)
{
    int64_t championship_id = championship_for(db, asked->championship);
    int64_t driver_id = driver_for(db, &asked->driver);
    /* One who has been declined stays so, whatever they ask. */
    if (sql_run(
            db,
            asked->withdraws
                ? "DELETE FROM sign_ups WHERE championship_id = ? AND driver_id = ? "
                  "AND asked_at <= ? AND state <> 'declined'"
                : "INSERT OR IGNORE INTO sign_ups (championship_id, driver_id, asked_at, state) "
                  "VALUES (?, ?, ?, 'pending')",
            INT(championship_id), INT(driver_id), INT(asked->at_unix_ms))) {
        record_log line = {.at_unix_ms = asked->at_unix_ms};
        snprintf(line.actor, sizeof line.actor, "%s", asked->driver.name);
        snprintf(line.subject, sizeof line.subject, "%s", asked->driver.name);
        snprintf(line.action, sizeof line.action, asked->withdraws ? "withdraw" : "sign-up");
        snprintf(line.detail, sizeof line.detail, "%s", asked->championship);
        log_save(db, &line);
    }
    reserves_move_up(db, championship_id);
    season_announce(db, championship_id, "");
}

int64_t reserves_move_up(store *db, int64_t championship_id)
{
    int64_t last_id = 0;
    for (int64_t driver_id;
         (driver_id = sql_int(db,
                              "SELECT driver_id FROM entrants WHERE championship_id = ?1 AND "
                              "state = 'reserve' AND (SELECT count(*) FROM entrants WHERE "
                              "championship_id = ?1 AND state = 'entered') < (SELECT places FROM "
                              "championships WHERE championship_id = ?1) ORDER BY turn",
                              INT(championship_id)));
         last_id = driver_id)
        sql_run(db,
                "UPDATE sign_ups SET state = 'entered' WHERE championship_id = ? AND driver_id = ?",
                INT(championship_id), INT(driver_id));
    return last_id;
}
