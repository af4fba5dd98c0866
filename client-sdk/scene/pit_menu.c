#include <chicane/pit_menu.h>

#include "client-sdk/scene/phrase.h"

#define LEFT 10
#define WIDTH 116

typedef enum { ROW_CALL, ROW_TYRES, ROW_FUEL, ROW_REPAIR, ROWS } pit_row;

bool chicane_pit_menu_is_offered(const chicane_race *race)
{
    chicane_condition now;
    return chicane_race_has_pits(race) &&
           chicane_race_condition(race, chicane_race_own_car(race), &now) &&
           now.pit == CHICANE_ON_TRACK;
}

static bool has_row(const chicane_race *race, pit_row row)
{
    chicane_rules rules = chicane_race_rules(race);
    return row == ROW_CALL || (row == ROW_TYRES && rules.tyre_wear) ||
           (row == ROW_FUEL && rules.fuel) || (row == ROW_REPAIR && rules.damage);
}

void chicane_pit_menu_toggle(chicane_pit_menu *menu, chicane_race *race)
{
    if (menu->open) {
        chicane_race_order_pit(race, &menu->order);
        menu->open = false;
        return;
    }
    menu->open = chicane_pit_menu_is_offered(race);
    menu->row = ROW_CALL;
    menu->order = chicane_race_pit_order(race);
    if (menu->order.call == CHICANE_STAY_OUT)
        menu->order = chicane_race_pit_advice(race);
}

void chicane_pit_menu_next_row(chicane_pit_menu *menu, const chicane_race *race)
{
    do
        menu->row = (uint8_t)((menu->row + 1) % ROWS);
    while (!has_row(race, menu->row));
}

static chicane_pit_call next_call(const chicane_race *race, chicane_pit_call call)
{
    chicane_stint stint;
    if (call == CHICANE_PIT_STOP)
        return CHICANE_STAY_OUT;
    return call == CHICANE_STAY_OUT &&
                   chicane_race_stint(race, chicane_race_own_car(race), &stint) &&
                   stint.drive_throughs_owed
               ? CHICANE_DRIVE_THROUGH
               : CHICANE_PIT_STOP;
}

/* A short race takes little, so the first steps are small. */
static uint8_t next_fuel_percent(int percent)
{
    int step = percent < 10 ? 2 : 10;
    return percent >= 100 ? 0 : (uint8_t)((percent / step + 1) * step);
}

void chicane_pit_menu_change(chicane_pit_menu *menu, const chicane_race *race)
{
    chicane_pit_order *order = &menu->order;
    if (menu->row == ROW_CALL)
        order->call = next_call(race, order->call);
    else if (menu->row == ROW_TYRES)
        order->tyres = (order->tyres + 1) % (CHICANE_HARD + 1);
    else if (menu->row == ROW_REPAIR)
        order->repair = !order->repair;
    else
        order->fuel_percent = next_fuel_percent(order->fuel_percent);
}

/* Under the running order. */
static int top_of(const chicane_canvas *canvas)
{
    return canvas->height >= 360 ? 135 : 91;
}

static int row_height(const chicane_pit_menu *menu)
{
    return menu->large ? 21 : 12;
}

bool chicane_pit_menu_click(chicane_pit_menu *menu, chicane_race *race,
                            const chicane_canvas *canvas, int x, int y)
{
    if (!menu->open || x > LEFT + WIDTH || y < top_of(canvas))
        return false;
    int line = (y - top_of(canvas)) / row_height(menu);
    for (pit_row row = 0; row < ROWS; row++) {
        if (has_row(race, row) && line-- == 0) {
            menu->row = (uint8_t)row;
            chicane_pit_menu_change(menu, race);
            return true;
        }
    }
    if (line == 0)
        chicane_pit_menu_toggle(menu, race);
    return line == 0;
}

static void put_value(phrase *out, const chicane_pit_order *order, pit_row row)
{
    static const char *const calls[] = {"stay out", "stop", "drive through"};
    if (row == ROW_CALL) {
        phrase_text(out, calls[order->call]);
    } else if (row == ROW_TYRES) {
        phrase_text(out, order->tyres ? chicane_tyres_name(order->tyres) : "keep");
    } else if (row == ROW_REPAIR) {
        phrase_text(out, order->repair ? "yes" : "no");
    } else if (order->fuel_percent) {
        phrase_text(out, "fill to ");
        phrase_number(out, order->fuel_percent);
        phrase_text(out, "%");
    } else {
        phrase_text(out, "none");
    }
}

/* Returns the top of the next. */
static int draw_row(chicane_canvas *canvas, int y, int height, uint32_t ground, uint32_t ink,
                    const char *label, const char *value)
{
    int text_y = y + (height - CHICANE_CAPITAL_HEIGHT) / 2;
    chicane_canvas_box(canvas, LEFT, y, WIDTH, height, ground);
    int used = chicane_canvas_text(canvas, LEFT + 4, text_y, 1, CHICANE_LEFT, ink, label);
    chicane_canvas_text_within(canvas, LEFT + WIDTH - 4, text_y, 1, CHICANE_RIGHT, ink, value,
                               WIDTH - used - 12);
    return y + height;
}

void chicane_pit_menu_draw(chicane_pit_menu *menu, chicane_canvas *canvas, const chicane_race *race,
                           const char *const buttons[3])
{
    static const char *const labels[ROWS] = {"PIT", "Tyres", "Fuel", "Repair"};
    menu->open = menu->open && chicane_pit_menu_is_offered(race);
    if (!menu->open)
        return;
    int y = top_of(canvas), height = row_height(menu);
    for (pit_row row = 0; row < ROWS; row++) {
        if (!has_row(race, row))
            continue;
        char value[16];
        phrase out = phrase_in(value, sizeof value);
        put_value(&out, &menu->order, row);
        bool on = row == menu->row, counts = menu->order.call == CHICANE_PIT_STOP || !row;
        uint32_t ink = counts ? CHICANE_WHITE : CHICANE_RGB(104, 114, 134);
        y = draw_row(canvas, y, height, on ? CHICANE_YELLOW : CHICANE_INK, on ? CHICANE_INK : ink,
                     labels[row], value);
    }
    y = draw_row(canvas, y, height, CHICANE_RGB(16, 144, 64), CHICANE_WHITE, "Confirm",
                 buttons ? buttons[2] : "");
    for (int hint = 0; buttons && hint < 2; hint++)
        y = draw_row(canvas, y, 10, CHICANE_INK, CHICANE_GREY, hint ? "change" : "next row",
                     buttons[hint]);
}
