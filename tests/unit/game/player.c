#include "tests/unit/game/player.h"

#include "tests/support/scratch.h"
#include <check.h>
#include <unistd.h>

void player_move_in(void)
{
    const char *home = test_scratch_folder();
    ck_assert_int_eq(chdir(home), 0);
    setenv("XDG_DATA_HOME", home, 1);
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
}

game *player_launch(options given)
{
    given.camera = -1;
    given.renderer = DISPLAY_SOFTWARE;
    given.width = given.width ? given.width : 640;
    given.height = given.height ? given.height : 480;
    game *self = launch_create(&given);
    self->chosen.half_size = true;
    ck_assert_msg(launch_start(self), "%s", self->why);
    player_frame(self);
    return self;
}

void player_quit(game *self)
{
    ck_assert_int_eq(launch_save(self), 0);
    launch_destroy(self);
}

void player_key(SDL_Scancode key, bool down)
{
    SDL_PushEvent(&(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                                       .keysym = {key, SDL_GetKeyFromScancode(key)}}});
}

void player_tap(SDL_Scancode key)
{
    player_key(key, true);
    player_key(key, false);
}

void player_type(const char *text)
{
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    SDL_PushEvent(&event);
}

void player_point(const game *self, Uint32 type, SDL_Point on_canvas)
{
    int x = on_canvas.x * self->given.width / self->view.canvas.width;
    int y = on_canvas.y * self->given.height / self->view.canvas.height;
    SDL_Event event = {.button = {.type = type, .button = SDL_BUTTON_LEFT, .x = x, .y = y}};
    if (type == SDL_MOUSEMOTION)
        event = (SDL_Event){.motion = {.type = type, .x = x, .y = y}};
    SDL_PushEvent(&event);
}

void player_frame(game *self)
{
    self->view.due_ticks = 0; /* So that it does not wait for the screen. */
    ck_assert(game_step(self));
}

const chicane_shape *player_sees(const game *self, const char *text)
{
    const chicane_canvas *canvas = &self->view.canvas;
    for (const chicane_shape *at = canvas->shapes; at < canvas->shapes + canvas->shape_count;
         at++) {
        if (at->kind == CHICANE_SHAPE_TEXT && strncmp(at->text, text, strlen(text)) == 0)
            return at;
    }
    return NULL;
}

static SDL_Rect area_of(const chicane_canvas *canvas, const chicane_shape *text)
{
    int size = text->size / canvas->scale;
    return (SDL_Rect){text->points[0].x / canvas->scale, text->points[0].y / canvas->scale,
                      chicane_text_width(text->text) * size, CHICANE_CAPITAL_HEIGHT * size};
}

static void click_on(game *self, const chicane_shape *text)
{
    SDL_Rect area = area_of(&self->view.canvas, text);
    SDL_Point middle = {area.x + area.w / 2, area.y + area.h / 2};
    player_point(self, SDL_MOUSEBUTTONDOWN, middle);
    player_point(self, SDL_MOUSEBUTTONUP, middle);
    player_frame(self);
}

/* A hint may start with the same word, but the button is drawn after it. */
static const chicane_shape *page_button(const game *self)
{
    const chicane_canvas *canvas = &self->view.canvas;
    for (const chicane_shape *at = canvas->shapes + canvas->shape_count; at-- > canvas->shapes;) {
        if (at->kind == CHICANE_SHAPE_TEXT &&
            (strcmp(at->text, "More") == 0 || strcmp(at->text, "Top") == 0))
            return at;
    }
    return NULL;
}

void player_click(game *self, const char *text)
{
    for (int page = 0; page < 6 && !player_sees(self, text); page++) {
        const chicane_shape *more = page_button(self);
        ck_assert_msg(more, "no \"%s\" on screen %d", text, self->showing);
        click_on(self, more);
    }
    ck_assert_msg(player_sees(self, text), "no \"%s\" on any page", text);
    click_on(self, player_sees(self, text));
}

void player_check_layout(const game *self)
{
    const chicane_canvas *canvas = &self->view.canvas;
    for (const chicane_shape *at = canvas->shapes; at < canvas->shapes + canvas->shape_count;
         at++) {
        if (at->kind != CHICANE_SHAPE_TEXT)
            continue;
        SDL_Rect area = area_of(canvas, at);
        ck_assert_msg(area.x >= 0 && area.y >= 0 && area.x + area.w <= canvas->width &&
                          area.y + area.h <= canvas->height,
                      "\"%s\" is off a canvas of %dx%d", at->text, canvas->width, canvas->height);
        for (const chicane_shape *other = canvas->shapes; other < at; other++) {
            SDL_Rect under =
                other->kind == CHICANE_SHAPE_TEXT ? area_of(canvas, other) : (SDL_Rect){0};
            ck_assert_msg(!SDL_HasIntersection(&area, &under), "\"%s\" covers \"%s\" at %dx%d",
                          at->text, other->text, canvas->width, canvas->height);
        }
    }
}
