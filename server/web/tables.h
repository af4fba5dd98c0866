/* What pages add to the rows of a listing before they are shown. */
#ifndef SERVER_WEB_TABLES_H
#define SERVER_WEB_TABLES_H

#include "server/web/visit.h"

/* How many rows there are on all pages together. */
int64_t table_count(web_visit *visit, listing_kind kind, listing_filter filter);

/* Sets "rows" in `page`, with what templates/pager.html needs. Lends the rows. */
json_t *table_add_page(web_visit *visit, json_t *page, listing_kind kind, listing_filter filter);
/* Sets `key` to the rows, which it takes over, and KEY_count to their number. */
void table_set(json_t *page, const char *key, json_t *rows);

/* Sets `mark` in the rows with the least `key` above zero. */
void table_mark_least(json_t *rows, const char *key, const char *mark);
/* Sets "chosen" in the rows whose `key` is that name. */
void table_mark_chosen(json_t *rows, const char *key, const char *name);
/* Sets is_WORD to whether `key` is that word. */
void table_mark_row(json_t *row, const char *key, const char *word);
void table_mark_where(json_t *rows, const char *key, const char *word);
/* For templates/car.html. Where all drive the standard car, it goes unsaid. */
void table_mark_cars(json_t *rows);
/* Sets "opens_class" in the first row of each class. */
void table_mark_classes(json_t *rows);
/* Gives each lap that does not rank a "mark" and a "why". */
void table_explain_laps(json_t *laps);

/* A new list of the rows whose `key` is that word or, with NULL, is no word. */
json_t *table_where(json_t *rows, const char *key, const char *word);
/* A new list of the rows whose `key` is that number. */
json_t *table_with(json_t *rows, const char *key, int64_t number);
/* Lends the first of those, or NULL. */
json_t *table_find(json_t *rows, const char *key, int64_t number);
/* Takes over `rows`. */
json_t *table_reversed(json_t *rows);

#endif
