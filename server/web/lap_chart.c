#include "server/web/lap_chart.h"

#include <stdlib.h>

#include "server/core/base/memory.h"
#include "server/web/tables.h"

enum { ROW_PX = 22, MOST_MARKS = 12 };

typedef struct {
    FILE *out;
    char *points;
    size_t bytes;
    int64_t lap, place; /* Its latest. */
} chart_line;

typedef struct {
    chart_line lines[RECORD_MAX_ENTRANTS]; /* By grid slot. */
    int64_t car_count, lap, crossed;
} chart;

/* Only a change of place takes a point, so a long race is no larger than an eventful one. */
static bool add_crossing(void *context, json_t *row)
{
    chart *self = context;
    int64_t lap = row_number(row, "race_lap"), grid = row_number(row, "grid");
    if (grid < 1 || grid > self->car_count)
        return true;
    self->crossed = lap == self->lap ? self->crossed + 1 : 1;
    self->lap = lap;
    chart_line *line = &self->lines[grid - 1];
    if (line->place != self->crossed)
        fprintf(line->out, "%lld,%lld %lld,%lld ", (long long)line->lap, (long long)line->place,
                (long long)lap, (long long)self->crossed);
    line->lap = lap;
    line->place = self->crossed;
    return true;
}

static json_t *finish_line(chart_line *line, const json_t *result)
{
    fprintf(line->out, "%lld,%lld", (long long)line->lap, (long long)line->place);
    fclose(line->out);
    json_t *drawn = json_pack("{sO? ss sI sI}", "driver", json_object_get(result, "driver"),
                              "points", line->points, "place", (json_int_t)line->place, "y",
                              (json_int_t)(row_number(result, "grid") * ROW_PX - ROW_PX / 2));
    free(line->points);
    return drawn;
}

static json_t *mark_laps(int64_t laps)
{
    json_t *marks = json_array();
    for (int64_t lap = 0; lap <= laps; lap += (laps + MOST_MARKS - 1) / MOST_MARKS)
        json_array_append_new(marks, json_pack("{sI sf}", "lap", (json_int_t)lap, "percent",
                                               100.0 * (double)lap / (double)laps));
    return marks;
}

json_t *lap_chart_of(web_visit *visit, const json_t *race)
{
    json_t *results = json_object_get(race, "rows");
    chart self = {.car_count = (int64_t)json_array_size(results)};
    if (self.car_count < 2 || self.car_count > RECORD_MAX_ENTRANTS)
        return NULL;
    for (chart_line *line = self.lines; line < self.lines + self.car_count; line++) {
        line->place = line - self.lines + 1;
        line->out = memory_or_abort(open_memstream(&line->points, &line->bytes));
        fprintf(line->out, "0,%lld ", (long long)line->place);
    }
    visit_each(visit, LISTING_CROSSINGS, (listing_filter){.race_id = row_number(race, "race_id")},
               add_crossing, &self);
    json_t *lines = json_array(), *places = json_array();
    for (int64_t grid = 1; grid <= self.car_count; grid++) {
        json_array_append_new(
            lines, finish_line(&self.lines[grid - 1], table_find(results, "grid", grid)));
        json_array_append_new(places, json_pack("{sI sI}", "place", (json_int_t)grid, "y",
                                                (json_int_t)(grid * ROW_PX - ROW_PX / 2)));
    }
    json_t *drawn = json_pack("{so so sI sI sI}", "lines", lines, "places", places, "laps",
                              (json_int_t)self.lap, "cars", (json_int_t)self.car_count, "height",
                              (json_int_t)self.car_count * ROW_PX);
    if (self.lap == 0) {
        json_decref(drawn);
        return NULL;
    }
    json_object_set_new(drawn, "marks", mark_laps(self.lap));
    return drawn;
}
