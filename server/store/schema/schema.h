/* Recognising a Chicane database, and bringing it up to date. */
#ifndef SERVER_STORE_SCHEMA_SCHEMA_H
#define SERVER_STORE_SCHEMA_SCHEMA_H

#include "server/store/store.h"

enum { SCHEMA_APPLICATION_ID = 0x43484943 }; /* "CHIC" */

/* Step N takes a database from version N to N + 1; version 0 is an empty file. */
typedef struct {
    const char *const *steps;
    int version;
} schema;

extern const schema schema_current;

/* The database's version, or -1 if it is foreign, newer or unreadable. Writes nothing. */
int schema_version(store *db, const schema *target);
/* Runs the missing steps as one transaction. */
bool schema_migrate(store *db, const schema *target);

#endif
