/* The names under which the spool keeps records and their fields. */
#ifndef SERVER_STORE_SPOOL_FIELDS_H
#define SERVER_STORE_SPOOL_FIELDS_H

#include "server/core/records.h"

typedef struct {
    const char *name;
    size_t offset, size;
} spool_field;
/* clang-format off */
#define SPOOL_FIELD(type, member) {#member, offsetof(type, member), sizeof(((type *)0)->member)}
/* clang-format on */

/* Each list ends with an entry that has no name. */
typedef struct {
    record_kind kind;
    const char *name;
    const spool_field *fields;
    const spool_field *element_fields; /* If the payload is an array of structs. */
    size_t element_bytes;
} spool_kind;

/* Every kind but queries. */
extern const spool_kind spool_kinds[];

#endif
