#include "server/web/tables.h"

#include <stdlib.h>

static void add_link(web_visit *visit, json_t *page, const char *key, int64_t offset)
{
    char *query = visit_query_at(visit, "offset", offset > 0 ? offset : 0);
    json_object_set_new(page, key, json_string(query));
    free(query);
}

json_t *table_add_page(web_visit *visit, json_t *page, listing_kind kind, listing_filter filter)
{
    json_t *rows = visit_rows(visit, kind, filter);
    if (filter.offset)
        add_link(visit, page, "previous", filter.offset - filter.limit);
    if (visit_has_more(visit, kind, filter, json_array_size(rows)))
        add_link(visit, page, "next", filter.offset + filter.limit);
    return json_object_set_new(page, "rows", rows) == 0 ? rows : NULL;
}

void table_mark_least(json_t *rows, const char *key, const char *mark)
{
    int64_t least = INT64_MAX;
    size_t index;
    json_t *row;
    json_array_foreach(rows, index,
                       row) if (row_number(row, key) > 0 && row_number(row, key) < least) least =
        row_number(row, key);
    json_array_foreach(rows, index, row) if (row_number(row, key) == least)
        json_object_set_new(row, mark, json_true());
}

void table_mark_chosen(json_t *rows, const char *key, const char *name)
{
    size_t index;
    json_t *row;
    json_array_foreach(rows, index,
                       row) if (name && row_text(row, key) && name_equal(row_text(row, key), name))
        json_object_set_new(row, "chosen", json_true());
}
