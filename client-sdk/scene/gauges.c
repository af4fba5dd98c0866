#include "client-sdk/scene/gauges.h"

#include "client-sdk/scene/messages.h"
#include "client-sdk/scene/phrase.h"

#define ROW_HEIGHT 10
#define LABEL_WIDTH 44
#define WHOLE 1000
#define TYRES_SPENT 700

typedef struct {
    chicane_canvas *canvas;
    int x, y, width; /* `y` is the top of the last row drawn. */
} gauge_panel;

bool gauges_has_classes(const chicane_race *race)
{
    unsigned cars = chicane_race_rules(race).cars;
    return cars & (cars - 1);
}

uint32_t gauges_class_colour(chicane_car_kind kind)
{
    return kind == CHICANE_TOURING     ? CHICANE_GREEN
           : kind == CHICANE_PROTOTYPE ? CHICANE_RGB(255, 128, 200)
                                       : CHICANE_RGB(112, 192, 255);
}

uint32_t gauges_tyre_colour(chicane_tyres tyres)
{
    return tyres == CHICANE_SOFT     ? CHICANE_RGB(255, 104, 88)
           : tyres == CHICANE_MEDIUM ? CHICANE_YELLOW
                                     : CHICANE_WHITE;
}

static void add_row(gauge_panel *panel, uint32_t colour, const char *label, const char *value)
{
    panel->y -= ROW_HEIGHT;
    chicane_canvas_box(panel->canvas, panel->x, panel->y, panel->width, ROW_HEIGHT, CHICANE_PANEL);
    chicane_canvas_text(panel->canvas, panel->x + 4, panel->y + 1, 1, CHICANE_LEFT, colour, label);
    if (value)
        chicane_canvas_text(panel->canvas, panel->x + panel->width - 4, panel->y + 1, 1,
                            CHICANE_RIGHT, CHICANE_WHITE, value);
}

/* One of `count` bars side by side in the last row. */
static void add_bar(const gauge_panel *panel, int place, int count, int share, uint32_t colour)
{
    int pitch = (panel->width - LABEL_WIDTH - 2) / count, width = pitch - 2;
    int x = panel->x + LABEL_WIDTH + place * pitch;
    chicane_canvas_box(panel->canvas, x, panel->y + 2, width, 5, GAUGES_UNLIT);
    chicane_canvas_box(panel->canvas, x, panel->y + 2, (width * share + WHOLE / 2) / WHOLE, 5,
                       colour);
}

static uint32_t harm_colour(int harm)
{
    return harm > TYRES_SPENT ? CHICANE_RED : harm > WHOLE / 2 ? CHICANE_YELLOW : CHICANE_GREEN;
}

static void add_condition(gauge_panel *panel, const chicane_rules *rules,
                          const chicane_condition *now)
{
    if (rules->slipstream) {
        add_row(panel, CHICANE_GREY, "tow", NULL);
        add_bar(panel, 0, 1, now->tow, CHICANE_BLUE);
    }
    if (rules->damage) {
        add_row(panel, CHICANE_GREY, "wings", NULL);
        add_bar(panel, 0, 2, WHOLE - now->front_damage, harm_colour(now->front_damage));
        add_bar(panel, 1, 2, WHOLE - now->rear_damage, harm_colour(now->rear_damage));
    }
    if (rules->fuel) {
        char laps[16];
        phrase out = phrase_in(laps, sizeof laps);
        phrase_seconds(&out, now->fuel_laps_x10 * 100U, 1);
        phrase_text(&out, " laps");
        add_row(panel, now->fuel_laps_x10 < 15 ? CHICANE_RED : CHICANE_GREY, "fuel",
                now->fuel ? laps : "EMPTY");
    }
    if (rules->tyre_wear) {
        add_row(panel, gauges_tyre_colour(now->tyres), chicane_tyres_name(now->tyres), NULL);
        add_bar(panel, 0, 1, WHOLE - now->wear, harm_colour(now->wear));
    }
}

static void add_count(gauge_panel *panel, uint32_t colour, const char *label, const char *prefix,
                      unsigned count)
{
    char text[8];
    phrase out = phrase_in(text, sizeof text);
    phrase_text(&out, prefix);
    phrase_number(&out, count);
    add_row(panel, colour, label, text);
}

static void draw_lane_plate(chicane_canvas *canvas, const chicane_condition *now)
{
    char text[32];
    phrase out = phrase_in(text, sizeof text);
    phrase_text(&out, now->pit == CHICANE_PIT_STOPPED ? "STOPPED " : "PIT LIMITER");
    if (now->pit == CHICANE_PIT_STOPPED)
        phrase_seconds(&out, now->stop_left_ms, 1);
    messages_plate(canvas, canvas->height / 4 + 42, 1, CHICANE_YELLOW, text);
}

void gauges_draw(chicane_canvas *canvas, const chicane_race *race, int car, int x, int bottom,
                 int width)
{
    const chicane_rules rules = chicane_race_rules(race);
    chicane_stint stint;
    if ((!rules.slipstream && !chicane_race_has_pits(race) && !gauges_has_classes(race)) ||
        !chicane_race_stint(race, car, &stint))
        return;
    gauge_panel panel = {canvas, x, bottom, width};
    chicane_condition now;
    if (chicane_race_condition(race, car, &now)) {
        add_condition(&panel, &rules, &now);
        if (now.pit != CHICANE_ON_TRACK)
            draw_lane_plate(canvas, &now);
    } else if (stint.tyres) {
        add_count(&panel, gauges_tyre_colour(stint.tyres), chicane_tyres_name(stint.tyres), "lap ",
                  stint.stint_laps + 1U);
    }
    if (gauges_has_classes(race))
        add_count(&panel, gauges_class_colour(stint.kind), chicane_car_kind_name(stint.kind), "P",
                  stint.class_position);
    if (car == chicane_race_own_car(race) && chicane_race_pit_order(race).call)
        add_row(&panel, CHICANE_GREEN, "CALLED IN", NULL);
    else if (stint.drive_throughs_owed)
        add_row(&panel, CHICANE_RED, "DRIVE-THROUGH", NULL);
    else if (stint.stops_owed)
        add_count(&panel, CHICANE_YELLOW, "stops owed", "", stint.stops_owed);
}
