/* Rows as aligned text for a terminal. */
#ifndef SERVER_CTL_TABLE_H
#define SERVER_CTL_TABLE_H

#include <jansson.h>
#include <stdio.h>

typedef struct table table;

/* `columns` is an array of keys, which must outlast the table. A row is a flat object. */
table *table_begin(const json_t *columns);
void table_add(table *self, const json_t *row);
void table_print(table *self, FILE *out);
void table_free(table *self);

/* One line for each of the object's values. */
void table_print_object(FILE *out, json_t *object);

/* An array of the space-separated names. */
json_t *table_columns(const char *names);

#endif
