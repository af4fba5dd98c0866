#include "server/web/tables.h"

#include <stdlib.h>

#include "common/car/kinds.h"

enum { KEY_SIZE = 40 };

static void add_link(web_visit *visit, json_t *page, const char *key, int64_t offset)
{
    char *query = visit_query_at(visit, "offset", offset > 0 ? offset : 0);
    json_object_set_new(page, key, json_string(query));
    free(query);
}

int64_t table_count(web_visit *visit, listing_kind kind, listing_filter filter)
{
    filter.counts = true;
    filter.offset = 0;
    json_t *row = visit_row(visit, kind, filter);
    int64_t total = row_number(row, "total");
    json_decref(row);
    return total;
}

json_t *table_add_page(web_visit *visit, json_t *page, listing_kind kind, listing_filter filter)
{
    json_t *rows = visit_rows(visit, kind, filter);
    int64_t shown = (int64_t)json_array_size(rows), size = filter.limit;
    bool is_last = shown < size && (shown > 0 || filter.offset == 0);
    int64_t total = is_last ? filter.offset + shown : table_count(visit, kind, filter);
    bool is_past_end = filter.offset > 0 && shown == 0;
    if (filter.offset)
        add_link(visit, page, "previous",
                 is_past_end ? (total - 1) / size * size : filter.offset - size);
    if (filter.offset + size < total)
        add_link(visit, page, "next", filter.offset + size);
    if (total > shown || is_past_end) {
        json_int_t before = (filter.offset + size - 1) / size;
        json_int_t pages = is_past_end ? (total + size - 1) / size
                                       : before + (total - filter.offset + size - 1) / size;
        json_object_update_new(page, json_pack("{sI sI sI sb}", "page_number", before + 1,
                                               "page_count", pages, "total", (json_int_t)total,
                                               "is_past_end", is_past_end));
    }
    return json_object_set_new(page, "rows", rows) == 0 ? rows : NULL;
}

void table_set(json_t *page, const char *key, json_t *rows)
{
    char count_key[KEY_SIZE];
    snprintf(count_key, sizeof count_key, "%s_count", key);
    json_object_set_new(page, count_key, json_integer((json_int_t)json_array_size(rows)));
    json_object_set_new(page, key, rows ? rows : json_array());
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

void table_mark_row(json_t *row, const char *key, const char *word)
{
    char mark[KEY_SIZE];
    snprintf(mark, sizeof mark, "is_%s", word);
    json_object_set_new(row, mark, json_boolean(row_says(row, key, word)));
}

void table_mark_where(json_t *rows, const char *key, const char *word)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        table_mark_row(json_array_get(rows, i), key, word);
}

void table_mark_cars(json_t *rows)
{
    const json_t *first_car = json_object_get(json_array_get(rows, 0), "car");
    bool is_mixed = false;
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row) is_mixed |=
        !json_equal(json_object_get(row, "car"), first_car);
    json_array_foreach(rows, index, row)
    {
        if (is_mixed || !row_says(row, "car", car_specs[CAR_REVS].name))
            json_object_set(row, "car_tag", json_object_get(row, "car"));
        if (is_mixed)
            json_object_set(row, "class_place", json_object_get(row, "class_position"));
    }
}

void table_mark_classes(json_t *rows)
{
    size_t index;
    json_t *row;
    json_array_foreach(rows, index,
                       row) if (row_text(row, "class") &&
                                (index == 0 || !row_says(json_array_get(rows, index - 1), "class",
                                                         row_text(row, "class"))))
        json_object_set_new(row, "opens_class", json_true());
}

/* Release 1.0 did not keep a lap's faults. */
static const char *why_unranked(const json_t *lap)
{
    if (row_number(lap, "voided"))
        return "struck out by the stewards";
    if (row_text(lap, "unranked_reason"))
        return row_text(lap, "unranked_reason");
    if (row_says(lap, "session", "imported"))
        return "an imported lap that this server does not rank";
    return row_number(lap, "valid") ? "contact, a barrier or an incident in the run-up"
                                    : "off the track, cut short or reset";
}

void table_explain_laps(json_t *laps)
{
    size_t index;
    json_t *lap;
    json_array_foreach(laps, index, lap) if (!row_number(lap, "on_board"))
        json_object_update_new(lap, json_pack("{ss ss}", "why", why_unranked(lap), "mark",
                                              row_number(lap, "voided")  ? "void"
                                              : row_number(lap, "valid") ? "unranked"
                                                                         : "invalid"));
}

json_t *table_where(json_t *rows, const char *key, const char *word)
{
    json_t *found = json_array(), *row;
    size_t index;
    json_array_foreach(rows, index, row) if (word ? row_says(row, key, word) : !row_text(row, key))
        json_array_append(found, row);
    return found;
}

json_t *table_with(json_t *rows, const char *key, int64_t number)
{
    json_t *found = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (row_number(json_array_get(rows, i), key) == number)
            json_array_append(found, json_array_get(rows, i));
    return found;
}

json_t *table_find(json_t *rows, const char *key, int64_t number)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (row_number(json_array_get(rows, i), key) == number)
            return json_array_get(rows, i);
    return NULL;
}

json_t *table_reversed(json_t *rows)
{
    json_t *reversed = json_array();
    for (size_t i = json_array_size(rows); i-- > 0;)
        json_array_append(reversed, json_array_get(rows, i));
    json_decref(rows);
    return reversed;
}
