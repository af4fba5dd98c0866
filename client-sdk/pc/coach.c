/* What the game tells a driver beyond the HUD: the controls, help in trouble, and times to chase.
 */
#include "client-sdk/pc/game.h"
#include "client-sdk/pc/targets.h"

#include <chicane/pilot.h>

#define CARD_WIDTH 190
#define CARD_LINGER_US 1200000 /* After the throttle is first pressed. */

static input_name name_of(const game *self, action which)
{
    return input_name_of(&self->controls, which);
}

static input_name steering_name(const game *self)
{
    input_name both = name_of(self, ACTION_LEFT), right = name_of(self, ACTION_RIGHT);
    if (strcmp(both.text, right.text) != 0) {
        SDL_strlcat(both.text, " / ", sizeof both.text);
        SDL_strlcat(both.text, right.text, sizeof both.text);
    }
    return both;
}

static void draw_card_row(chicane_canvas *canvas, int *y, const char *doing, const char *name)
{
    int left = (canvas->width - CARD_WIDTH) / 2;
    chicane_canvas_text(canvas, left + 8, *y, 1, CHICANE_LEFT, CHICANE_WHITE, doing);
    chicane_canvas_text_within(canvas, left + CARD_WIDTH - 8, *y, 1, CHICANE_RIGHT, CHICANE_YELLOW,
                               name, CARD_WIDTH / 2 - 10);
    *y += 11;
}

static void draw_card(game *self)
{
    static const action listed[] = {ACTION_THROTTLE, ACTION_BRAKE, ACTION_RESET, ACTION_LINE,
                                    ACTION_CAMERA};
    chicane_canvas *canvas = &self->view.canvas;
    int left = (canvas->width - CARD_WIDTH) / 2, y = canvas->height * 2 / 5;
    bool has_pits = chicane_race_has_pits(self->playing.race);
    int height = 11 * ((int)SDL_arraysize(listed) + 2 + has_pits) + 9;
    chicane_canvas_box(canvas, left, y, CARD_WIDTH, height, CHICANE_CLEAR(CHICANE_INK, 40));
    chicane_canvas_box(canvas, left, y, 2, height, CHICANE_YELLOW);
    y += 6;
    draw_card_row(canvas, &y, "Steer", steering_name(self).text);
    for (size_t i = 0; i < SDL_arraysize(listed); i++)
        draw_card_row(canvas, &y, input_action_label(listed[i]), name_of(self, listed[i]).text);
    if (has_pits)
        draw_card_row(canvas, &y, input_action_label(ACTION_PIT), name_of(self, ACTION_PIT).text);
    draw_card_row(canvas, &y, "Menu", self->controls.in_hand == INPUT_PAD ? "Start" : "Escape");
}

static void watch_hands(game *self)
{
    coach *seen = &self->lessons;
    const float *amounts = self->controls.amounts;
    seen->steered |= amounts[ACTION_LEFT] > 0.2F || amounts[ACTION_RIGHT] > 0.2F;
    if (!seen->accelerated)
        seen->accelerated_us = self->now_us;
    seen->accelerated |= amounts[ACTION_THROTTLE] > 0.2F;
    seen->card_read |= self->now_us - seen->accelerated_us > CARD_LINGER_US;
}

static void advise(game *self, const chicane_dials *dials)
{
    bool lost = dials->surface == CHICANE_GRASS;
    input_name name = {""};
    const char *doing = "";
    if (dials->controls.reset) {
        game_caption(self, 0, "Putting you back on the road");
    } else if (dials->wrong_way || (lost && dials->forward_m_s_q16 < 3 * CHICANE_METRE)) {
        name = name_of(self, ACTION_RESET);
        doing = "puts you back on the road";
    } else if (!self->lessons.steered) {
        name = steering_name(self);
        doing = "to steer";
    } else if (lost && !self->chosen.racing_line) {
        name = name_of(self, ACTION_LINE);
        doing = "shows where to brake";
    }
    char text[128];
    SDL_snprintf(text, sizeof text, "%s %s", name.text, doing);
    if (name.text[0] && self->controls.in_hand != INPUT_TOUCH)
        game_caption(self, 0, text);
}

/* Under the HUD's times: the personal best, and the next target. */
static void draw_targets(game *self)
{
    chicane_canvas *canvas = &self->view.canvas;
    uint32_t best_ms = self->courses.known[self->course].best_ms;
    uint32_t pilot_ms = chicane_pilot_lap_ms(self->playing.race);
    if (!pilot_ms)
        return;
    target next = target_at(SDL_min(targets_met(best_ms, pilot_ms), TARGETS - 1), pilot_ms);
    SDL_Rect box = game_under_times(self);
    int left = box.x + 4, right = box.x + box.w - 4;
    chicane_canvas_box(canvas, box.x, box.y, box.w, best_ms ? 23 : 13,
                       CHICANE_CLEAR(CHICANE_INK, 40));
    chicane_canvas_text(canvas, left, box.y + 3, 1, CHICANE_LEFT, next.colour, next.name);
    chicane_canvas_text(canvas, right, box.y + 3, 1, CHICANE_RIGHT, next.colour, next.time);
    if (!best_ms)
        return;
    char time[CHICANE_TIME_BYTES];
    chicane_format_time(best_ms, time);
    chicane_canvas_text(canvas, left, box.y + 13, 1, CHICANE_LEFT, CHICANE_GREY, "PB");
    chicane_canvas_text(canvas, right, box.y + 13, 1, CHICANE_RIGHT, CHICANE_WHITE, time);
}

void coach_draw(game *self, const chicane_dials *dials)
{
    if (self->course >= 0 && garage_is_classic(self->playing.race))
        draw_targets(self);
    if (self->given.autopilot)
        return;
    watch_hands(self);
    /* A finger has its buttons on the screen. */
    if (self->pit.open)
        return;
    if (!self->lessons.card_read && self->controls.in_hand != INPUT_TOUCH)
        draw_card(self);
    else
        advise(self, dials);
}

void coach_event(game *self, const chicane_event *event)
{
    chicane_race *race = self->playing.race;
    if (event->type != CHICANE_EVENT_LAP || event->car != chicane_race_own_car(race) ||
        !event->valid || chicane_race_last_lap_fault(race) != CHICANE_LAP_CLEAN ||
        self->course < 0 || self->given.autopilot || !garage_is_classic(race))
        return;
    uint32_t pilot_ms = chicane_pilot_lap_ms(race);
    int before = targets_met(self->courses.known[self->course].best_ms, pilot_ms);
    if (!courses_note_lap(&self->courses, self->course, event->time_ms))
        return;
    int met = targets_met(event->time_ms, pilot_ms);
    char text[64] = "Personal best";
    if (met > before)
        SDL_snprintf(text, sizeof text, "Personal best: %s time beaten",
                     target_at(met - 1, pilot_ms).name);
    chicane_hud_announce(&self->hud, CHICANE_GREEN, text);
}
