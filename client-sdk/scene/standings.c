#include "client-sdk/scene/standings.h"

#include "client-sdk/core/view/inside.h"
#include "client-sdk/scene/gauges.h"
#include "client-sdk/scene/phrase.h"
#include "common/math/fixed.h"

#define ROW_HEIGHT 11
#define TIGHT_ROW_HEIGHT 9
#define PLAIN_PATCH_WIDTH 2
#define NUMBERED_PATCH_WIDTH 13

static void put_gap(phrase *out, const chicane_standing *row, bool racing, int decimals)
{
    if (row->status == CHICANE_RETIRED || row->status == CHICANE_DISQUALIFIED) {
        phrase_text(out, row->status == CHICANE_RETIRED ? "OUT" : "DSQ");
    } else if (racing && row->laps_behind) {
        phrase_text(out, "+");
        phrase_number(out, row->laps_behind);
        phrase_text(out, row->laps_behind == 1 ? " lap" : " laps");
    } else if (row->position > 1 && (racing ? row->gap_ms : row->best_lap_ms)) {
        phrase_gap(out, (int32_t)row->gap_ms, decimals);
    }
}

/* Which row of the order goes on each line, so that `car` is among them and the leader first. */
static unsigned row_on_line(const chicane_race *race, int car, unsigned line, unsigned lines)
{
    const chicane_standing *own = chicane_race_car_standing(race, car);
    int32_t hidden = (int32_t)(chicane_race_standing_count(race) - lines);
    int32_t skipped = own ? fixed_clamp(own->position - 1 - (int32_t)lines * 2 / 3, 0, hidden) : 0;
    return line ? line + (unsigned)skipped : 0;
}

/* The patch of a car's colour is wide enough for a number once anyone in the race has one. */
static int patch_width(const chicane_race *race)
{
    return race_has_numbers(race) ? NUMBERED_PATCH_WIDTH : PLAIN_PATCH_WIDTH;
}

static bool is_light(uint32_t colour)
{
    return 3 * (colour & 255) + 6 * (colour >> 8 & 255) + (colour >> 16 & 255) > 1300;
}

/* Returns where the name goes. */
static int draw_place(chicane_canvas *canvas, const chicane_race *race, const chicane_standing *row,
                      uint32_t colour, int x, int y, int patch)
{
    char text[4];
    phrase out = phrase_in(text, sizeof text);
    phrase_number(&out, row->position);
    chicane_canvas_text(canvas, x + 13, y + 2, 1, CHICANE_RIGHT, colour, text);
    uint32_t paint = chicane_race_car_colour(race, row->car);
    unsigned number = chicane_race_livery(race, row->car).number;
    int border = patch == NUMBERED_PATCH_WIDTH;
    chicane_canvas_box(canvas, x + 16, y + 2 - border, patch, 7 + 2 * border, paint);
    if (number) {
        out = phrase_in(text, sizeof text);
        phrase_number(&out, number);
        chicane_canvas_text(canvas, x + 17 + (number < 10 ? 3 : 0), y + 2, 1, CHICANE_LEFT,
                            is_light(paint) ? CHICANE_INK : CHICANE_WHITE, text);
    }
    return x + 19 + patch;
}

void standings_tower(chicane_canvas *canvas, const chicane_race *race, bool racing, int car, int x,
                     int y, unsigned max_rows)
{
    unsigned count = chicane_race_standing_count(race), lines = count < max_rows ? count : max_rows;
    if (count < 2)
        return;
    bool roomy = canvas->width >= 400, classes = gauges_has_classes(race);
    int patch = patch_width(race), width = (roomy ? 110 : 64) + patch;
    chicane_canvas_box(canvas, x, y, width, (int)lines * ROW_HEIGHT + 1, CHICANE_PANEL);
    for (unsigned line = 0; line < lines; line++, y += ROW_HEIGHT) {
        const chicane_standing *row =
            chicane_race_standing(race, row_on_line(race, car, line, lines));
        bool own = row->car == car;
        uint32_t colour = own ? CHICANE_YELLOW : CHICANE_WHITE;
        int name_x = draw_place(canvas, race, row, colour, x, y, patch);
        chicane_canvas_text_within(canvas, name_x, y + 2, 1, CHICANE_LEFT, colour, row->name,
                                   roomy ? 54 : 43);
        chicane_stint stint;
        bool known = (classes || roomy) && chicane_race_stint(race, row->car, &stint);
        if (classes && known)
            chicane_canvas_box(canvas, x - 2, y + 1, 2, ROW_HEIGHT - 1,
                               gauges_class_colour(stint.kind));
        if (!roomy)
            continue;
        char text[24];
        phrase out = phrase_in(text, sizeof text);
        if (known && stint.in_pit_lane)
            phrase_text(&out, "PIT");
        else
            put_gap(&out, row, racing, racing || row->gap_ms >= 10000 ? 1 : 2);
        chicane_canvas_text(canvas, x + width - 3, y + 2, 1, CHICANE_RIGHT,
                            own ? CHICANE_YELLOW : CHICANE_GREY, text);
    }
}

/* The right edges of the table's columns, from its own. */
enum { LAPS_COLUMN = -162, BEST_COLUMN = -106, GAP_COLUMN = -44, PENALTY_COLUMN = -6 };
/* A championship's follow those. A narrow screen makes way by leaving out laps and best times. */
enum { SCORE_WIDTH = 92, POINTS_COLUMN = -70, TOTAL_COLUMN = -34, PLACE_COLUMN = -6 };
/* Before them come the class, then tyres and stops, which are the next to be left out. */
enum { CLASS_WIDTH = 32, STINT_WIDTH = 82, TYRES_COLUMN = -54, STOPS_COLUMN = -6 };
enum { TABLE_WIDTH = 380, LEAST_FULL_WIDTH = 290, LEAST_WIDTH = 180 };

static bool has_scores(const chicane_race *race)
{
    for (int car = 0; car < CHICANE_MAX_CARS; car++)
        if (chicane_race_score(race, car))
            return true;
    return false;
}

static void draw_score_headings(chicane_canvas *canvas, int right, int y)
{
    chicane_canvas_text(canvas, right + POINTS_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "PTS");
    chicane_canvas_text(canvas, right + TOTAL_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "TOTAL");
    chicane_canvas_text(canvas, right + PLACE_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "POS");
}

static void draw_score(chicane_canvas *canvas, const chicane_score *score, uint32_t colour,
                       int right, int y)
{
    char text[16];
    phrase out = phrase_in(text, sizeof text);
    if (score->points)
        phrase_number(&out, score->points);
    chicane_canvas_text(canvas, right + POINTS_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREEN, text);
    out = phrase_in(text, sizeof text);
    phrase_text(&out, score->total < 0 ? "-" : "");
    phrase_number(&out, score->total < 0 ? 0U - (uint32_t)score->total : (uint32_t)score->total);
    chicane_canvas_text(canvas, right + TOTAL_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
    out = phrase_in(text, sizeof text);
    phrase_number(&out, score->position);
    chicane_canvas_text(canvas, right + PLACE_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
}

static void draw_tag(chicane_canvas *canvas, int right, int y, uint32_t colour, const char *name,
                     unsigned number)
{
    char text[12] = {(char)(name[0] - 'a' + 'A')};
    phrase out = phrase_in(text + 1, sizeof text - 1);
    phrase_number(&out, number);
    chicane_canvas_text(canvas, right, y, 1, CHICANE_RIGHT, colour, text);
}

/* The tyres with their age in laps, and the stops with the time of the last. */
static void draw_stint(chicane_canvas *canvas, const chicane_stint *stint, uint32_t colour,
                       int right, int y)
{
    if (stint->tyres)
        draw_tag(canvas, right + TYRES_COLUMN, y, gauges_tyre_colour(stint->tyres),
                 chicane_tyres_name(stint->tyres), stint->stint_laps);
    char text[24];
    phrase out = phrase_in(text, sizeof text);
    if (stint->in_pit_lane) {
        phrase_text(&out, "PIT");
    } else if (stint->stops) {
        phrase_number(&out, stint->stops);
        phrase_text(&out, ": ");
        phrase_seconds(&out, stint->last_stopped_ms, 1);
        phrase_text(&out, "s");
    }
    chicane_canvas_text(canvas, right + STOPS_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
}

static void draw_laps(chicane_canvas *canvas, const chicane_standing *row, uint32_t colour,
                      int right, int y)
{
    char text[24];
    phrase out = phrase_in(text, sizeof text);
    phrase_number(&out, row->laps);
    chicane_canvas_text(canvas, right + LAPS_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
    out = phrase_in(text, sizeof text);
    phrase_time(&out, row->best_lap_ms);
    chicane_canvas_text(canvas, right + BEST_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
}

static void draw_result(chicane_canvas *canvas, const chicane_standing *row, bool racing,
                        uint32_t colour, int right, int y)
{
    char text[24];
    phrase out = phrase_in(text, sizeof text);
    if (racing && row->position == 1 && row->total_ms)
        phrase_time(&out, row->total_ms);
    put_gap(&out, row, racing, 3);
    chicane_canvas_text(canvas, right + GAP_COLUMN, y, 1, CHICANE_RIGHT, colour, text);
    if (!row->penalty_ms)
        return;
    out = phrase_in(text, sizeof text);
    phrase_gap(&out, (int32_t)row->penalty_ms, 1);
    chicane_canvas_text(canvas, right + PENALTY_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_RED, text);
}

void chicane_hud_standings(chicane_canvas *canvas, const chicane_race *race, int car)
{
    chicane_session session;
    chicane_race_session(race, &session);
    bool racing = session.kind == CHICANE_RACE;
    int count = (int)chicane_race_standing_count(race), room = canvas->height - 72;
    int pitch = count * ROW_HEIGHT > room ? TIGHT_ROW_HEIGHT : ROW_HEIGHT;
    int lines = fixed_min(count, room / pitch);
    int score_width = has_scores(race) ? SCORE_WIDTH : 0;
    int class_width = gauges_has_classes(race) ? CLASS_WIDTH : 0;
    bool stints_fit = canvas->width - 16 - score_width - class_width - STINT_WIDTH >= LEAST_WIDTH;
    int stint_width = chicane_race_has_pits(race) && stints_fit ? STINT_WIDTH : 0;
    int extra_width = score_width + class_width + stint_width;
    int width = fixed_min(canvas->width - 16, TABLE_WIDTH + extra_width),
        height = lines * pitch + 40;
    int x = (canvas->width - width) / 2, y = (canvas->height - height) / 2, right = x + width;

    chicane_canvas_box(canvas, x, y, width, height,
                       CHICANE_CLEAR(CHICANE_INK, canvas->scale > 1 ? 24 : 0));
    chicane_canvas_box(canvas, x, y, width, 22, CHICANE_RED);
    int title_width =
        chicane_canvas_text(canvas, x + 6, y + 4, 2, CHICANE_LEFT, CHICANE_WHITE,
                            session.phase == CHICANE_PHASE_RESULTS ? "RESULTS" : "STANDINGS");
    chicane_canvas_text_within(canvas, right - 6, y + 8, 1, CHICANE_RIGHT, CHICANE_WHITE,
                               session.track, width - title_width - 24);
    y += 27;
    if (score_width)
        draw_score_headings(canvas, right, y);
    right -= extra_width;
    int class_right = right + class_width - 2, stint_right = right + class_width + stint_width;
    if (class_width)
        chicane_canvas_text(canvas, class_right, y, 1, CHICANE_RIGHT, CHICANE_GREY, "CLASS");
    if (stint_width) {
        chicane_canvas_text(canvas, stint_right + TYRES_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY,
                            "TYRE");
        chicane_canvas_text(canvas, stint_right + STOPS_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY,
                            "STOPS");
    }
    bool is_full = !extra_width || width - extra_width >= LEAST_FULL_WIDTH;
    int names_end = right + (is_full ? LAPS_COLUMN - 23 : BEST_COLUMN + 10);
    int patch = patch_width(race);
    chicane_canvas_text(canvas, x + 23 + patch, y, 1, CHICANE_LEFT, CHICANE_GREY, "DRIVER");
    if (is_full) {
        chicane_canvas_text(canvas, right + LAPS_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "LAPS");
        chicane_canvas_text(canvas, right + BEST_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "BEST");
    }
    chicane_canvas_text(canvas, right + GAP_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "GAP");
    chicane_canvas_text(canvas, right + PENALTY_COLUMN, y, 1, CHICANE_RIGHT, CHICANE_GREY, "PEN.");
    for (int line = 0; line < lines; line++) {
        y += pitch;
        const chicane_standing *row =
            chicane_race_standing(race, row_on_line(race, car, (unsigned)line, (unsigned)lines));
        uint32_t colour = row->car == car ? CHICANE_YELLOW : CHICANE_WHITE;
        int name_x = draw_place(canvas, race, row, colour, x + 4, y - 2, patch);
        chicane_canvas_text_within(canvas, name_x, y, 1, CHICANE_LEFT, colour, row->name,
                                   names_end - name_x);
        if (is_full)
            draw_laps(canvas, row, colour, right, y);
        draw_result(canvas, row, racing, colour, right, y);
        chicane_stint stint = {0};
        if (class_width || stint_width)
            chicane_race_stint(race, row->car, &stint);
        if (class_width)
            draw_tag(canvas, class_right, y, gauges_class_colour(stint.kind),
                     chicane_car_kind_name(stint.kind), stint.class_position);
        if (stint_width)
            draw_stint(canvas, &stint, colour, stint_right, y);
        const chicane_score *score = chicane_race_score(race, row->car);
        if (score)
            draw_score(canvas, score, colour, right + extra_width, y);
    }
}
