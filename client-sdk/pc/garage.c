/* The choice of car, the rules of an offline race, and the pit menu. */
#include "client-sdk/pc/game.h"

static void start_rows(game *self)
{
    menu *list = &self->list;
    settings *chosen = &self->chosen;
    menu_number(list, "Starting tyres", &chosen->start_tyres, 0, CHICANE_HARD, 1,
                chosen->start_tyres ? chicane_tyres_name((chicane_tyres)chosen->start_tyres)
                                    : "Crew's choice");
    menu_hint(list, "Where tyres wear. Softs are the quickest, and hards last longest.");
    menu_number(list, "Starting fuel, %", &chosen->start_fuel, 0, 100, 10,
                chosen->start_fuel ? NULL : "Crew's choice");
    menu_hint(list, "Where fuel is burnt. A light car is quicker, and must stop sooner.");
}

static void model_row(game *self)
{
    static const char *const hints[CHICANE_CAR_KINDS] = {
        "The single-seater. A room without your car gives you one that it has.",
        "Slow and forgiving. A change waits for the next race or weekend.",
        "The fastest. A change waits for the next race or weekend."};
    int *car = &self->chosen.car;
    if (menu_number(&self->list, "Model", car, 0, CHICANE_CAR_KINDS - 1, 1,
                    chicane_car_kind_name((chicane_car_kind)*car)))
        source_close(&self->demo);
    menu_hint(&self->list, hints[*car]);
}

void garage_rows(game *self)
{
    model_row(self);
    start_rows(self);
}

static void rate_row(menu *list, const char *label, int *rate)
{
    char shown[16];
    SDL_snprintf(shown, sizeof shown, "%dx", *rate);
    menu_number(list, label, rate, 0, CHICANE_MAX_RATE, 1, *rate ? shown : "Off");
    menu_hint(list, "1x is the natural rate. More brings stops into a short race.");
}

void screen_rules(game *self)
{
    menu *list = &self->list;
    settings *chosen = &self->chosen;
    menu_begin(list, "RULES");
    model_row(self);
    menu_switch(list, "Classes", &chosen->classes);
    menu_hint(list, "Rivals drive all three cars, and each has its own positions.");
    menu_gap(list);
    menu_switch(list, "Slipstream", &chosen->slipstream);
    menu_hint(list, "Less drag behind another car, and less grip.");
    rate_row(list, "Tyre wear", &chosen->tyre_wear);
    rate_row(list, "Fuel use", &chosen->fuel);
    menu_switch(list, "Damage", &chosen->damage);
    menu_hint(list, "Hard knocks break the wings, until a stop repairs them.");
    menu_number(list, "Required stops", &chosen->pit_stops, 0, CHICANE_MAX_PIT_STOPS, 1, NULL);
    menu_end(list);
    game_back_to(self, SCREEN_OFFLINE);
}

void garage_prepare(const game *self, chicane_race *race)
{
    chicane_race_set_car(race, (chicane_car_kind)self->chosen.car);
    chicane_race_set_start(race, (chicane_tyres)self->chosen.start_tyres,
                           (unsigned)self->chosen.start_fuel);
}

chicane_rules garage_rules(const game *self)
{
    const settings *chosen = &self->chosen;
    return (chicane_rules){
        .cars = (uint8_t)(chosen->classes ? (1 << CHICANE_CAR_KINDS) - 1 : 1 << chosen->car),
        .slipstream = chosen->slipstream,
        .tyre_wear = (uint8_t)chosen->tyre_wear,
        .fuel = (uint8_t)chosen->fuel,
        .damage = chosen->damage,
        .pit_stops = (uint8_t)chosen->pit_stops};
}

bool garage_is_classic(const chicane_race *race)
{
    chicane_rules rules = chicane_race_rules(race);
    return chicane_race_car_kind(race, chicane_race_own_car(race)) == CHICANE_REVS &&
           !rules.slipstream && !rules.tyre_wear && !rules.fuel;
}

static bool is_chip_clicked(game *self)
{
    SDL_Rect above = game_under_times(self);
    return menu_chip(&self->list, above.x + above.w - 50, above.y + above.h + 6, "Pit");
}

void garage_pit_menu(game *self)
{
    chicane_race *race = self->playing.race;
    chicane_pit_menu *pit = &self->pit;
    const input *controls = &self->controls;
    menu_command *command = &self->list.command;
    bool pointing = controls->in_hand == INPUT_MOUSE || controls->in_hand == INPUT_TOUCH;
    if ((pointing && chicane_pit_menu_is_offered(race) && is_chip_clicked(self)) ||
        controls->pressed[ACTION_PIT])
        chicane_pit_menu_toggle(pit, race);
    if (controls->pressed[ACTION_PIT_ROW])
        chicane_pit_menu_next_row(pit, race);
    if (controls->pressed[ACTION_PIT_CHANGE])
        chicane_pit_menu_change(pit, race);
    pit->large = controls->in_hand == INPUT_TOUCH;
    if (command->verb == MENU_CLICK &&
        chicane_pit_menu_click(pit, race, &self->view.canvas, command->pointer.x,
                               command->pointer.y))
        command->verb = MENU_NOTHING;
    input_name row = input_name_of(controls, ACTION_PIT_ROW),
               change = input_name_of(controls, ACTION_PIT_CHANGE),
               confirm = input_name_of(controls, ACTION_PIT);
    const char *const buttons[] = {row.text, change.text, confirm.text};
    chicane_pit_menu_draw(pit, &self->view.canvas, race, pit->large ? NULL : buttons);
}
