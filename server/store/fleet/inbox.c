/* Batches on their way from the log to the database. The file never leaves this process. */
#include <string.h>

#include "server/core/base/memory.h"
#include "server/store/fleet/inside.h"

typedef struct {
    int64_t origin, serial;
    size_t byte_count;
    char server[RECORD_LABEL_SIZE];
} inbox_header;

void inbox_add(FILE *inbox, const log_batch *batch)
{
    inbox_header header;
    memset(&header, 0, sizeof header);
    header.origin = batch->origin;
    header.serial = batch->serial;
    header.byte_count = batch->byte_count;
    snprintf(header.server, sizeof header.server, "%s", batch->server);
    fwrite(&header, sizeof header, 1, inbox);
    fwrite(batch->bytes, 1, batch->byte_count, inbox);
}

void inbox_visit(store *db, FILE *inbox, inbox_visitor *visit, void *context)
{
    if (fseek(inbox, 0, SEEK_SET) != 0 || ferror(inbox))
        sql_check(db, SQLITE_IOERR);
    inbox_header header;
    while (!db->failure && fread(&header, sizeof header, 1, inbox) == 1) {
        void *bytes = memory_or_abort(malloc(header.byte_count + 1));
        log_batch batch = {header.origin, header.serial, header.server, bytes, header.byte_count};
        if (fread(bytes, 1, header.byte_count, inbox) != header.byte_count)
            sql_check(db, SQLITE_IOERR);
        else
            visit(context, &batch);
        free(bytes);
    }
    if (ferror(inbox))
        sql_check(db, SQLITE_IOERR);
}
