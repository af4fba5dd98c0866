/* Records as bytes, by the names of their fields, so that a later release can read them. */
#ifndef SERVER_STORE_SPOOL_FORMAT_H
#define SERVER_STORE_SPOOL_FORMAT_H

#include <stdio.h>

#include "server/store/write/queue.h"

/* How much of each record is written. When space is short, replays go first and then proofs. Only a
 * fleet's log takes commands. The spool does not, because their senders were told that they
 * failed. */
typedef enum {
    SPOOL_WITH_COMMANDS = -1,
    SPOOL_WHOLE,
    SPOOL_NO_REPLAYS,
    SPOOL_TIMES_ONLY
} spool_detail;

/* Look at ferror afterwards. */
void spool_encode(FILE *out, const record_queue *records, spool_detail detail);

/* Adds the records of a spool of any version to `records`. Returns NULL, or what is wrong. */
const char *spool_decode(const uint8_t *bytes, size_t byte_count, record_queue *records);

/* The rest is for version_1.c. */

typedef struct spool_reader spool_reader;

/* The item "record" starts a record of the kind that it names, and "element" starts the next struct
 * of its payload. "payload" is one of plain bytes. Any other is a field of the last one started. */
bool spool_take_item(spool_reader *reader, const char *name, const void *value, size_t value_bytes);
/* `bytes` is what follows the version. */
bool spool_read_version_1(spool_reader *reader, const uint8_t *bytes, size_t byte_count);

#endif
