/* Rows as aligned text for a terminal. */
#ifndef SERVER_CTL_TABLE_H
#define SERVER_CTL_TABLE_H

#include <jansson.h>
#include <stdio.h>

/* `columns` is an array of keys and `rows` one of flat objects. */
void table_print(FILE *out, const json_t *columns, const json_t *rows);
/* One line for each of the object's values. */
void table_print_object(FILE *out, json_t *object);

/* An array of the space-separated names. */
json_t *table_columns(const char *names);

#endif
