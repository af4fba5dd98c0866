/* Watching a replay as a steward does: its controls, its incidents, and a camera to move at will.
 */
#include "client-sdk/pc/game.h"

enum {
    SEEK_MS = 5000,
    LEAD_IN_MS = 4000,
    LINGER_MS = 3000,
    SAME_MOMENT_MS = 150,
    SEARCH_MS_PER_FRAME = 4,
    SEARCH_STEP_MS = 1000,
    SLOWEST_PERCENT = 25,
    FASTEST_PERCENT = 1600,
    PANEL_WIDTH = 250,
    PANEL_TOP = 52, /* Under the mirror, where it hides no car. */
    BAR = 38,
    ROW_HEIGHT = 11,
    TURN_PER_PIXEL = 150
};

static void seek_frames(chicane_replay *replay, int frames)
{
    int64_t frame =
        ((int64_t)chicane_replay_position_ms(replay) * CHICANE_TICKS_PER_S + 500) / 1000;
    chicane_replay_set_speed(replay, 0);
    chicane_replay_seek(replay,
                        (uint32_t)(SDL_max(frame + frames, 0) * 1000 / CHICANE_TICKS_PER_S));
}

static void choose(game *self, const chicane_incident *incident)
{
    self->review.chosen = *incident;
    self->followed = incident->car;
}

/* Jumps to the next or previous incident. While one is showing, the search starts from it, or the
 * lead-in before it would make a press find the same one again. */
static void seek_incident(game *self, int step, const chicane_incident *showing)
{
    chicane_replay *replay = self->playing.replay;
    int count = (int)chicane_replay_incident_count(replay);
    uint32_t from_ms = showing ? showing->position_ms : chicane_replay_position_ms(replay);
    for (int i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step) {
        const chicane_incident *incident = chicane_replay_incident(replay, (unsigned)i);
        if (step * ((int64_t)incident->position_ms - from_ms) <= 0)
            continue;
        chicane_replay_seek(replay,
                            incident->position_ms - SDL_min(incident->position_ms, LEAD_IN_MS));
        choose(self, incident);
        return;
    }
}

/* Spends a few milliseconds finding incidents, and chooses the one that a link opened the replay
 * at. A link gives the time from the race's start, and the replay's clock also counts the grid, so
 * the replay opens a few seconds early. */
static void search(game *self)
{
    chicane_replay *replay = self->playing.replay;
    replay_review *review = &self->review;
    if (!review->has_begun)
        review->linked_ms = chicane_replay_position_ms(replay);
    review->has_begun = true;
    Uint32 began_ms = SDL_GetTicks();
    while (chicane_replay_find_incidents(replay, SEARCH_STEP_MS) &&
           SDL_GetTicks() - began_ms < SEARCH_MS_PER_FRAME)
        continue;
    for (unsigned i = 0; !review->chosen.kind && i < chicane_replay_incident_count(replay); i++)
        if (llabs((int64_t)chicane_replay_incident(replay, i)->at_ms - review->linked_ms) <
            SAME_MOMENT_MS)
            choose(self, chicane_replay_incident(replay, i));
}

static bool is_about_now(const game *self, const chicane_incident *incident)
{
    int64_t ahead_ms =
        (int64_t)incident->position_ms - chicane_replay_position_ms(self->playing.replay);
    return incident->kind && ahead_ms < 2 * LEAD_IN_MS && ahead_ms > -LINGER_MS &&
           (incident->car == self->followed || incident->other == self->followed);
}

/* The incident that the followed car is about to have or has just had, or NULL. */
static const chicane_incident *present_incident(const game *self)
{
    const chicane_incident *incident = &self->review.chosen;
    for (unsigned i = 0; incident && !is_about_now(self, incident); i++)
        incident = chicane_replay_incident(self->playing.replay, i);
    return incident;
}

static void draw_bar(chicane_canvas *canvas, SDL_Rect box, int from, int to, uint32_t colour)
{
    chicane_canvas_box(canvas, box.x, box.y, box.w, box.h, CHICANE_CLEAR(CHICANE_GREY, 160));
    if (from != to)
        chicane_canvas_box(canvas, box.x + SDL_min(from, to), box.y, SDL_abs(to - from), box.h,
                           colour);
}

static void draw_pedals(game *self, int car, int left, int y)
{
    chicane_canvas *canvas = &self->view.canvas;
    const chicane_standing *standing = chicane_race_car_standing(self->playing.race, car);
    chicane_dials dials;
    if (!standing || !chicane_race_dials(self->playing.race, car, &dials))
        return;
    const chicane_controls *held = &dials.controls;
    int steer = BAR / 2 + held->steer * (BAR / 2 - 1) / CHICANE_FULL_LOCK;
    chicane_canvas_box(canvas, left + 5, y, 3, 7, chicane_race_car_colour(self->playing.race, car));
    chicane_canvas_text_within(canvas, left + 11, y, 1, CHICANE_LEFT, CHICANE_WHITE, standing->name,
                               100);
    left += PANEL_WIDTH - 3 * (BAR + 5);
    draw_bar(canvas, (SDL_Rect){left, y, BAR, 7}, 0, held->throttle * BAR / CHICANE_FULL_PEDAL,
             CHICANE_LINE_GO);
    draw_bar(canvas, (SDL_Rect){left + BAR + 5, y, BAR, 7}, 0,
             held->brake * BAR / CHICANE_FULL_PEDAL, CHICANE_RED);
    draw_bar(canvas, (SDL_Rect){left + 2 * (BAR + 5), y, BAR, 7}, steer - 1, steer + 1,
             CHICANE_WHITE);
}

static void draw_incident(game *self, const chicane_incident *incident, int y)
{
    static const char *const headings[] = {"Power", "Brake", "Steer"};
    chicane_canvas *canvas = &self->view.canvas;
    int height = (incident->other == CHICANE_NO_CAR ? 3 : 4) * ROW_HEIGHT + 4;
    int left = (canvas->width - PANEL_WIDTH) / 2;
    const chicane_standing *first = chicane_race_car_standing(self->playing.race, incident->car);
    bool is_named = first && (incident->is_blamed || incident->other == CHICANE_NO_CAR);
    char verdict[CHICANE_TEXT_BYTES];
    SDL_snprintf(verdict, sizeof verdict, "%s%s%s", is_named ? first->name : "",
                 is_named ? " " : "", incident->reason);
    chicane_canvas_box(canvas, left, y, PANEL_WIDTH, height, CHICANE_PANEL);
    chicane_canvas_text_within(canvas, left + 5, y += 4, 1, CHICANE_LEFT, CHICANE_YELLOW, verdict,
                               PANEL_WIDTH - 10);
    for (int i = 0; i < 3; i++)
        chicane_canvas_text(canvas, left + PANEL_WIDTH - (3 - i) * (BAR + 5), y + ROW_HEIGHT, 1,
                            CHICANE_LEFT, CHICANE_GREY, headings[i]);
    draw_pedals(self, incident->car, left, y + 2 * ROW_HEIGHT);
    draw_pedals(self, incident->other, left, y + 3 * ROW_HEIGHT);
}

/* The time, whose car is followed, and the speed. */
static void draw_progress_text(game *self, int left, int y, int width)
{
    chicane_canvas *canvas = &self->view.canvas;
    chicane_replay *replay = self->playing.replay;
    char position[CHICANE_TIME_BYTES], length[CHICANE_TIME_BYTES], text[96];
    chicane_format_time(chicane_replay_position_ms(replay), position);
    chicane_format_time(chicane_replay_length_ms(replay), length);
    SDL_snprintf(text, sizeof text, "%s / %s", position, length);
    int used = chicane_canvas_text(canvas, left, y, 1, CHICANE_LEFT, CHICANE_WHITE, text) + 8;
    SDL_snprintf(text, sizeof text, "x%g", chicane_replay_speed(replay) / 100.0);
    int right = left + width -
                chicane_canvas_text(canvas, left + width, y, 1, CHICANE_RIGHT, CHICANE_YELLOW,
                                    chicane_replay_speed(replay) ? text : "PAUSED") -
                8;
    const chicane_standing *followed =
        chicane_race_car_standing(self->playing.race, self->followed);
    if (followed)
        chicane_canvas_text_within(canvas, right, y, 1, CHICANE_RIGHT, CHICANE_WHITE,
                                   followed->name, right - left - used);
}

/* A click on it goes to that moment. Red marks are incidents with a culprit. */
static void draw_progress(game *self, SDL_Rect box)
{
    chicane_canvas *canvas = &self->view.canvas;
    chicane_replay *replay = self->playing.replay;
    uint32_t position_ms = chicane_replay_position_ms(replay),
             length_ms = chicane_replay_length_ms(replay);
    int left = box.x + 4, width = box.w - 8, y = box.y + box.h - 8;
    double pixels_per_ms = (double)width / SDL_max(length_ms, 1);
    if (menu_clicked(&self->list, box))
        chicane_replay_seek(
            replay,
            (uint32_t)(SDL_clamp(self->list.command.pointer.x - left, 0, width) / pixels_per_ms));
    chicane_canvas_box(canvas, box.x, box.y, box.w, box.h, CHICANE_PANEL);
    chicane_canvas_box(canvas, left, y, width, 4, CHICANE_CLEAR(CHICANE_GREY, 128));
    chicane_canvas_box(canvas, left, y, (int)(position_ms * pixels_per_ms), 4, CHICANE_YELLOW);
    int last_x[2] = {-2, -2};
    for (unsigned i = 0; i < chicane_replay_incident_count(replay); i++) {
        const chicane_incident *incident = chicane_replay_incident(replay, i);
        int x = (int)(incident->position_ms * pixels_per_ms);
        if (x < last_x[incident->is_blamed] + 2)
            continue;
        last_x[incident->is_blamed] = x;
        chicane_canvas_box(canvas, left + x, y - 2, 1, 8,
                           incident->is_blamed ? CHICANE_RED : CHICANE_WHITE);
    }
    if (!self->hud.table)
        draw_progress_text(self, left, box.y + 5, width);
}

static int key_axis(const game *self, SDL_Scancode less, SDL_Scancode more)
{
    return self->controls.keys[more] - self->controls.keys[less];
}

static void move_camera(game *self)
{
    replay_review *review = &self->review;
    chicane_free_camera *camera = &review->camera;
    const menu_gesture *drag = &self->gesture;
    int elapsed_ms = (int)SDL_min((self->now_us - review->moved_us) / 1000, 100);
    int turn = key_axis(self, SDL_SCANCODE_D, SDL_SCANCODE_A) * elapsed_ms * 16;
    int tilt = key_axis(self, SDL_SCANCODE_S, SDL_SCANCODE_W) * elapsed_ms * 8;
    if (drag->held && review->was_dragging) {
        turn += (drag->last.x - review->dragged_to.x) * TURN_PER_PIXEL;
        tilt += (drag->last.y - review->dragged_to.y) * TURN_PER_PIXEL;
    }
    review->moved_us = self->now_us;
    review->was_dragging = drag->held;
    review->dragged_to = drag->last;
    camera->yaw = (uint16_t)(camera->yaw + turn);
    camera->elevation = (int16_t)SDL_clamp(camera->elevation + tilt, 0, CHICANE_MAX_ELEVATION);
    camera->range_m_q16 +=
        key_axis(self, SDL_SCANCODE_E, SDL_SCANCODE_Q) * elapsed_ms * (camera->range_m_q16 / 1000);
    camera->range_m_q16 = SDL_clamp(camera->range_m_q16, 4 * CHICANE_METRE, 120 * CHICANE_METRE);
}

static void free_camera(game *self)
{
    chicane_pose pose = {0};
    chicane_race_pose(self->playing.race, self->followed, &pose);
    self->review.is_camera_free = !self->review.is_camera_free;
    self->review.camera =
        (chicane_free_camera){pose.yaw, CHICANE_MAX_ELEVATION / 2, 16 * CHICANE_METRE};
}

static void obey(game *self, const chicane_incident *showing)
{
    chicane_replay *replay = self->playing.replay;
    const menu_command *command = &self->list.command;
    uint32_t position_ms = chicane_replay_position_ms(replay);
    unsigned speed = chicane_replay_speed(replay);
    int typed = SDL_tolower((unsigned char)command->typed[0]);
    if (game_chip(self, 2, speed ? "Pause" : "Play") || command->verb == MENU_ACCEPT ||
        typed == ' ')
        chicane_replay_set_speed(replay, speed ? 0 : 100);
    else if (game_chip(self, 3, self->review.is_camera_free ? "Fixed view" : "Free view") ||
             typed == 'f')
        free_camera(self);
    else if ((speed == 0 && game_chip(self, 4, "Step")) || typed == '.' || typed == ',')
        seek_frames(replay, typed == ',' ? -1 : 1);
    else if ((speed > 0 && chicane_replay_incident_count(replay) &&
              game_chip(self, 4, "Incident")) ||
             typed == 'n' || typed == 'p')
        seek_incident(self, typed == 'p' ? -1 : 1,
                      showing == &self->review.chosen ? showing : NULL);
    else if (command->verb == MENU_LESS)
        chicane_replay_seek(replay, position_ms - SDL_min(position_ms, SEEK_MS));
    else if (command->verb == MENU_MORE)
        chicane_replay_seek(replay, position_ms + SEEK_MS);
    else if (typed >= '0' && typed <= '9')
        chicane_replay_seek(replay,
                            chicane_replay_length_ms(replay) / 10 * (uint32_t)(typed - '0'));
    else if (typed == '+' || typed == '=')
        chicane_replay_set_speed(replay, SDL_clamp(speed * 2, SLOWEST_PERCENT, FASTEST_PERCENT));
    else if (typed == '-')
        chicane_replay_set_speed(replay, SDL_max(speed / 2, SLOWEST_PERCENT));
}

static const char *tips(const game *self)
{
    if (self->review.is_camera_free)
        return "WASD turn  Q/E zoom  F back";
    return chicane_replay_speed(self->playing.replay)
               ? "Space pause  +/- speed  Arrows seek, car"
               : "Comma/stop frame  N/P incident  F free view";
}

void review_replay(game *self, SDL_Rect bar)
{
    if (self->list.command.verb == MENU_NOTHING)
        search(self);
    obey(self, present_incident(self));
    self->review.is_camera_free &= !self->controls.pressed[ACTION_CAMERA];
    if (self->review.is_camera_free)
        move_camera(self);
    draw_progress(self, bar);
    const chicane_incident *showing = present_incident(self);
    bool has_tips = self->controls.in_hand != INPUT_TOUCH &&
                    (self->tips_left_ms > 0 || chicane_replay_speed(self->playing.replay) == 0 ||
                     self->review.is_camera_free);
    if (has_tips)
        game_caption(self, 1, tips(self));
    bool fits_above = self->view.canvas.width >= 2 * PANEL_WIDTH;
    if (showing && !self->hud.table)
        draw_incident(self, showing,
                      fits_above ? PANEL_TOP : bar.y - 4 * ROW_HEIGHT - (has_tips ? 24 : 7));
}
