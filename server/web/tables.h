/* What pages add to the rows of a listing before they are shown. */
#ifndef SERVER_WEB_TABLES_H
#define SERVER_WEB_TABLES_H

#include "server/web/visit.h"

/* Sets "rows" in `page`, with the queries of the "previous" and "next" pages. Lends the rows. */
json_t *table_add_page(web_visit *visit, json_t *page, listing_kind kind, listing_filter filter);

/* Sets `mark` in the rows with the least `key` above zero. */
void table_mark_least(json_t *rows, const char *key, const char *mark);
/* Sets "chosen" in the rows whose `key` is that name. */
void table_mark_chosen(json_t *rows, const char *key, const char *name);

#endif
