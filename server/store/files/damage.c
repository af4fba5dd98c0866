#include "server/store/files/damage.h"

#include <stdio.h>

#include "server/store/sql.h"

bool damage_check(store *db)
{
    sql_begin(db, SQL_READ);
    if (!sql_int(db, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)"))
        sql_check(db, SQLITE_CORRUPT);
    return sql_end(db);
}

bool damage_was_met(const store *db)
{
    return db->failure == SQLITE_CORRUPT || db->failure == SQLITE_NOTADB;
}
