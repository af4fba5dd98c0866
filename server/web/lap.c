/* The page of one lap, or of two compared: times, charts, and where each was faster. */
#include <math.h>

#include "server/web/corners.h"
#include "server/web/handlers.h"
#include "server/web/outline.h"
#include "server/web/tables.h"

enum { MAP_PARTS = 30, RIVALS = 8, POINT_TEXT_SIZE = 24, DISTANCE_MARKS = 6 };

typedef struct {
    const char *label, *unit, *class;
    double intervals; /* At most, between the marks of its axis. */
    double scale;     /* From the trace's unit to the chart's. */
    trace_channel channel;
    int decimals;
} chart_form;

static const chart_form forms[] = {
    {"Speed", "km/h", "tall", 6, 3.6, TRACE_SPEED_M_S, 0},
    {"Gap", "s", "gap", 4, 1, TRACE_TIME_S, 3},
    {"Throttle", "%", "short", 2.5, 100, TRACE_THROTTLE, 0},
    {"Brake", "%", "short", 2.5, 100, TRACE_BRAKE, 0},
    {"Steering", "%", "short", 2.5, 100, TRACE_STEER, 0},
    {"Gear", "", "short", 2.5, 1, TRACE_GEAR, 0},
};

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (power >= least ? 1 : 2 * power >= least ? 2 : 5 * power >= least ? 5 : 10);
}

/* In whole numbers of the chart's last decimal, which is also how its script reads them back. */
static long point_of(const chart_form *form, const trace_pair *pair, size_t lap, size_t step)
{
    double value = form->channel == TRACE_TIME_S ? trace_behind_s(pair, step)
                                                 : pair->laps[lap].values[form->channel][step];
    return lround(value * form->scale * (form->decimals ? 1000 : 1));
}

static json_t *make_chart(const chart_form *form, const trace_pair *pair)
{
    json_t *lines = json_array(), *marks = json_array();
    long low = 0, high = 1;
    /* The second lap first, so that it lies underneath. */
    for (size_t lap = form->channel == TRACE_TIME_S ? 1 : pair->count; lap-- > 0;) {
        char points[(TRACE_STEPS + 1) * POINT_TEXT_SIZE], *end = points;
        for (size_t step = 0; step <= TRACE_STEPS; step++) {
            long point = point_of(form, pair, lap, step);
            low = point < low ? point : low;
            high = point > high ? point : high;
            end += snprintf(end, POINT_TEXT_SIZE, "%zu,%ld ", step, point);
        }
        json_array_append_new(lines,
                              json_pack("{ss ss}", "side", lap ? "b" : "a", "points", points));
    }
    long step = lround(fmax(round_step((double)(high - low) / form->intervals), 1));
    for (long mark = low / step * step; mark <= high; mark += step)
        json_array_append_new(
            marks,
            json_pack("{sf sf sb}", "value", (double)mark / (form->decimals ? 1000 : 1), "percent",
                      100.0 * (double)(high - mark) / (double)(high - low), "zero", mark == 0));
    return json_pack("{ss ss ss si so so so}", "label", form->label, "unit", form->unit, "class",
                     form->class, "decimals", form->decimals, "lines", lines, "marks", marks,
                     "view_box", json_sprintf("0 %ld %d %ld", -high, TRACE_STEPS, high - low));
}

static json_t *mark_distances(const track_road *road)
{
    json_t *marks = json_array();
    int length_m = road->length_m_q16 >> 16,
        step_m = (int)round_step(1.0 * length_m / DISTANCE_MARKS);
    for (int mark_m = 0; mark_m < length_m - step_m / 3; mark_m += step_m)
        json_array_append_new(marks, json_pack("{si sf}", "distance_m", mark_m, "percent",
                                               100.0 * mark_m / length_m));
    return marks;
}

/* The more a lap gains in a part, the stronger its colour. */
static const char *class_of_loss(double loss_s)
{
    static const char *const classes[][3] = {{"a slight", "a clear", "a"},
                                             {"b slight", "b clear", "b"}};
    double size_s = fabs(loss_s);
    return size_s < 0.01 ? "even" : classes[loss_s > 0][(size_s >= 0.05) + (size_s >= 0.15)];
}

static json_t *outline_by_faster(const trace_pair *pair)
{
    const char *classes[MAP_PARTS];
    for (size_t part = 0; part < MAP_PARTS; part++)
        classes[part] = class_of_loss(trace_behind_s(pair, (part + 1) * TRACE_STEPS / MAP_PARTS) -
                                      trace_behind_s(pair, part * TRACE_STEPS / MAP_PARTS));
    return outline_in_parts(pair->road, classes, MAP_PARTS);
}

static void add_telemetry(json_t *page, const trace_pair *pair)
{
    json_t *charts = json_array();
    for (const chart_form *form = forms; form < forms + sizeof forms / sizeof *forms; form++)
        if (form->channel != TRACE_TIME_S || pair->count == 2)
            json_array_append_new(charts, make_chart(form, pair));
    json_object_set_new(page, "telemetry",
                        json_pack("{so so si sb}", "charts", charts, "distances",
                                  mark_distances(pair->road), "length_m",
                                  pair->road->length_m_q16 >> 16, "compared", pair->count == 2));
    table_set(page, "corners", corners_of(pair));
    if (pair->count == 2)
        json_object_set_new(page, "outline", outline_by_faster(pair));
}

static void add_differences(json_t *lap, const json_t *other)
{
    static const char *const keys[][3] = {{"lap_ms", "lap_gap_ms", "lap_won"},
                                          {"sector1_ms", "gap1_ms", "won1"},
                                          {"sector2_ms", "gap2_ms", "won2"},
                                          {"sector3_ms", "gap3_ms", "won3"}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        int64_t gap_ms = row_number(lap, keys[i][0]) - row_number(other, keys[i][0]);
        json_object_set_new(lap, keys[i][1], json_integer(gap_ms));
        json_object_set_new(lap, keys[i][2], json_boolean(gap_ms < 0));
    }
}

static json_t *find_lap(web_visit *visit, int64_t lap_id, const char *side)
{
    json_t *lap =
        lap_id ? visit_row(visit, LISTING_LAPS, (listing_filter){.lap_id = lap_id}) : NULL;
    json_object_set_new(lap, "side", json_string(side));
    return lap;
}

/* The course of a lap, and the top of its board as laps to compare it with. That is its event's
 * board, if the visitor came from there. */
static void add_board(web_visit *visit, json_t *page, const json_t *lap)
{
    listing_filter filter = {.board_id = row_number(lap, "board_id"), .limit = RIVALS};
    json_t *board =
        visit->filter.board_id
            ? visit_row(visit, LISTING_BOARDS, (listing_filter){.board_id = visit->filter.board_id})
            : NULL;
    if (row_text(board, "event") && row_says(lap, "event", row_text(board, "event")) &&
        row_says(lap, "track", row_text(board, "track"))) {
        filter.board_id = visit->filter.board_id;
        json_object_set(page, "board_id", json_object_get(board, "board_id"));
        json_object_set(page, "of_event", json_object_get(board, "event"));
    } else {
        json_decref(board);
        board = visit_row(visit, LISTING_BOARDS, filter);
    }
    json_t *top = visit_rows(visit, LISTING_LEADERBOARD, filter), *rivals = json_array(), *row;
    size_t index;
    json_array_foreach(top, index, row)
    {
        json_object_set_new(row, "chosen",
                            json_boolean(row_number(row, "lap_id") == visit->versus));
        if (row_number(row, "lap_id") != visit->id)
            json_array_append(rivals, row);
    }
    json_object_set_new(page, "rivals", rivals);
    json_object_set_new(page, "outline", outline_of_course(visit, row_text(board, "course")));
    json_decref(top);
    json_decref(board);
}

void page_lap(web_visit *visit)
{
    json_t *first = find_lap(visit, visit->id, "a");
    if (!first) {
        visit_fail(visit, STATUS_MISSING, "There is no such lap.");
        return;
    }
    if (visit->versus == visit->id)
        visit->versus = 0;
    json_t *page = json_pack("{sO sb sI sO s[o]}", "title", json_object_get(first, "track"),
                             "in_boards", true, "id", (json_int_t)visit->id, "board_id",
                             json_object_get(first, "board_id"), "laps", json_incref(first));
    json_t *second = find_lap(visit, visit->versus, "b");
    if (second && row_number(first, "board_id") == row_number(second, "board_id")) {
        add_differences(first, second);
        add_differences(second, first);
    }
    json_array_append_new(json_object_get(page, "laps"), second);
    table_explain_laps(json_object_get(page, "laps"));
    table_mark_cars(json_object_get(page, "laps"));
    add_board(visit, page, first);
    json_decref(first);

    trace_pair pair = {0};
    trace_laps(visit, &pair, visit->id, visit->versus);
    if (pair.count)
        add_telemetry(page, &pair);
    json_object_set_new(page, "note", json_string(pair.why));
    audit_close(&pair.audit);
    visit_send_page(visit, "lap", page);
}
