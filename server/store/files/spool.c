#include "server/store/files/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/store/files/state.h"
#include "server/store/sql.h"
#include "server/store/write/writer.h"

/* Records are written as they lie in memory: raise the version when records.h changes them. */
static const uint32_t header[] = {0x4c4f5053, 1, sizeof(record), sizeof(record_entrant)};

FILE *spool_begin(const char *folder)
{
    FILE *spool = state_draft(folder, SPOOL_FILE);
    if (spool)
        fwrite(header, sizeof header, 1, spool);
    return spool;
}

void spool_add(FILE *spool, const record *item)
{
    fwrite(item, sizeof *item, 1, spool);
    if (item->payload_bytes)
        fwrite(item->payload, item->payload_bytes, 1, spool);
}

static bool restore_records(store *db, FILE *spool)
{
    uint32_t found[sizeof header / sizeof *header];
    if (fread(found, sizeof found, 1, spool) != 1 || memcmp(found, header, sizeof header) != 0)
        return sql_refuse(db, SPOOL_FILE " beside it is from another version: start that one once");
    record item;
    while (fread(&item, sizeof item, 1, spool) == 1) {
        void *payload =
            item.payload_bytes <= WRITER_QUEUE_BYTES ? malloc(item.payload_bytes + 1) : NULL;
        bool whole = payload && fread(payload, 1, item.payload_bytes, spool) == item.payload_bytes;
        item.payload = payload;
        bool done = whole && (store_apply(db, &item, NULL, NULL) || sql_was_refused(db));
        free(payload);
        if (!done)
            return sql_refuse(db, SPOOL_FILE " beside it is damaged");
        db->failure = SQLITE_OK;
    }
    return !ferror(spool) || sql_refuse(db, "cannot read " SPOOL_FILE " beside it");
}

bool spool_restore(store *db)
{
    char path[PATH_MAX];
    state_path(db->folder, SPOOL_FILE, path);
    FILE *spool = fopen(path, "re");
    if (!spool)
        return errno == ENOENT || sql_refuse(db, "cannot read %s: %s", path, strerror(errno));
    bool restored = restore_records(db, spool);
    fclose(spool);
    if (restored)
        unlink(path);
    return restored;
}
