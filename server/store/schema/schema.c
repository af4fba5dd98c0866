#include "server/store/schema/schema.h"

#include <stdio.h>

#include "server/store/season/season.h"

/* A released step is never edited: add another. */
static const char version_1[] =
#include "server/store/schema/schema-1.inc"
    ;
static const char version_2[] =
#include "server/store/schema/schema-2.inc"
    ;
static const char *const steps[] = {version_1, version_2};

/* Version 1 kept no scores. They are worked out by the code that will keep them up to date. */
static void fill_in(store *db, int from_version)
{
    if (from_version == 1)
        races_score_all(db);
    answers_discard(&db->uncommitted);
}

const schema schema_current = {steps, sizeof steps / sizeof *steps};

static int checked_version(store *db, const schema *target)
{
    int64_t application = sql_int(db, "PRAGMA application_id");
    int64_t version = sql_int(db, "PRAGMA user_version");
    bool is_empty = !application && !version && !sql_int(db, "SELECT count(*) FROM sqlite_schema");
    if (!is_empty && (application != SCHEMA_APPLICATION_ID || version < 1))
        sql_refuse(db, "it is not a Chicane database");
    else if (version > target->version)
        sql_refuse(db, "it is from a newer Chicane (schema %lld; this one reads up to %d)",
                   (long long)version, target->version);
    return (int)version;
}

int schema_version(store *db, const schema *target)
{
    sql_begin(db, SQL_READ);
    int version = checked_version(db, target);
    return sql_end(db) ? version : -1;
}

bool schema_migrate(store *db, const schema *target)
{
    sql_begin(db, SQL_WRITE);
    int from_version = checked_version(db, target);
    for (int step = from_version; !db->failure && step < target->version; step++)
        sql_script(db, target->steps[step]);
    if (target == &schema_current)
        fill_in(db, from_version);
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             SCHEMA_APPLICATION_ID, target->version);
    sql_script(db, stamp);
    return sql_end(db);
}
