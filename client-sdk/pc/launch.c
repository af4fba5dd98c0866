#include "client-sdk/pc/launch.h"

#include "client-sdk/pc/course_finder.h"
#include "client-sdk/pc/memory.h"
#include "host/files.h"

#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720

static int settings_path(char path[HOST_PATH_BYTES])
{
    char why[GAME_WHY_BYTES];
    return host_data_path(".", "game.ini", path, why, sizeof why);
}

game *launch_create(const options *given)
{
    game *self = memory_zeroed(sizeof *self);
    settings *chosen = &self->chosen;
    char path[HOST_PATH_BYTES];
    self->given = *given;
    settings_load(chosen, settings_path(path) == 0 ? path : "");
    memcpy(&self->saved, chosen, sizeof self->saved);
    if (!chosen->name[0] && given->name)
        SDL_strlcpy(chosen->name, given->name, sizeof chosen->name);
    else if (!chosen->name[0])
        SDL_snprintf(chosen->name, sizeof chosen->name, "racer %04u", chicane_now_us() % 10000);
    SDL_strlcpy(self->name, given->name ? given->name : chosen->name, sizeof self->name);
    SDL_strlcpy(self->key_path, "chicane-driver.key", sizeof self->key_path);
    courses_load(&self->courses);
    self->course = -1;
    return self;
}

/* `value` is -1 if no option gave one. */
static void override(game *self, int *setting, int value)
{
    if (value < 0)
        return;
    self->overrides[self->override_count++] = (setting_override){setting, value, *setting};
    *setting = value;
}

int launch_save(game *self)
{
    settings to_keep;
    memcpy(&to_keep, &self->chosen, sizeof to_keep);
    for (int i = 0; i < self->override_count; i++) {
        const setting_override *option = &self->overrides[i];
        if (*option->setting == option->given)
            memcpy((char *)&to_keep + ((char *)option->setting - (char *)&self->chosen),
                   &option->before, sizeof option->before);
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst it is saved needlessly. */
    if (memcmp(&to_keep, &self->saved, sizeof to_keep) == 0)
        return 0;
    char path[HOST_PATH_BYTES];
    int error = settings_path(path);
    if (!error && !(error = settings_save(&to_keep, path)))
        memcpy(&self->saved, &to_keep, sizeof self->saved);
    return error;
}

static bool open_window(game *self)
{
    int width = self->given.width, height = self->given.height;
    SDL_Rect desk;
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0)
        return false;
    /* With no display, SDL falls back on a window that nobody can see, or close. */
    const char *driver = SDL_GetCurrentVideoDriver();
    if ((strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0) &&
        !SDL_getenv("SDL_VIDEODRIVER") && self->given.seconds == 0) {
        SDL_SetError("there is no display");
        return false;
    }
    if (!width) {
        bool known = SDL_GetDisplayUsableBounds(0, &desk) == 0;
        width = known ? SDL_min(desk.w, USUAL_WIDTH) : USUAL_WIDTH;
        height = known ? SDL_min(desk.h, USUAL_HEIGHT) : USUAL_HEIGHT;
    }
    return display_open(&self->view, width, height, (display_method)self->chosen.renderer);
}

static void go_where_asked(game *self)
{
    const options *given = &self->given;
    lobby *online = &self->online;
    if (given->replay) {
        game_take_race(self);
        game_show(self, SCREEN_RACE);
    } else if (given->address) {
        if (!given->nearest)
            SDL_strlcpy(online->address, given->address, sizeof online->address);
        SDL_strlcpy(online->room, given->room ? given->room : "", sizeof online->room);
        SDL_strlcpy(online->password, given->password ? given->password : "",
                    sizeof online->password);
        SDL_strlcpy(online->enrol_code, given->enrol_code ? given->enrol_code : "",
                    sizeof online->enrol_code);
        online->spectate = given->spectate;
        lobby_connect(self, true);
    } else if (given->track || given->autopilot) {
        offline_start(self);
    }
}

static bool find_nearest(game *self)
{
    return chicane_fleet_nearest(self->given.address, self->online.address, self->why,
                                 sizeof self->why) == CHICANE_OK;
}

bool launch_start(game *self)
{
    const options *given = &self->given;
    settings *chosen = &self->chosen;
    int track =
        given->track ? course_find(&self->courses, given->track, self->why, sizeof self->why) : -1;
    if (given->track && track < 0)
        return false;
    override(self, &chosen->track, track);
    override(self, &chosen->renderer, given->renderer);
    override(self, &chosen->car, given->car - 1);
    override(self, &chosen->colour, given->colour ? given->colour : -1);
    override(self, &chosen->number, given->number ? given->number : -1);
    override(self, &chosen->camera, given->camera);
    override(self, &chosen->fullscreen, given->fullscreen ? 1 : -1);
    override(self, &chosen->racing_line, given->racing_line ? 1 : -1);
    if (given->replay && !source_replay(&self->playing, given->replay, self->why, sizeof self->why))
        return false;
    if (given->nearest && !find_nearest(self))
        return false;
    if (!open_window(self)) {
        SDL_snprintf(self->why, sizeof self->why, "cannot open a window: %s", SDL_GetError());
        return false;
    }
    size_t scene_bytes = chicane_scene_bytes(CHICANE_DETAIL_HIGH);
    chicane_scene_init(memory_zeroed(scene_bytes), scene_bytes, CHICANE_DETAIL_HIGH, &self->scene);
    self->controls.bindings = chosen->bindings;
    self->list.canvas = &self->view.canvas;
    self->now_us = chicane_now_us();
    go_where_asked(self);
    return true;
}

void launch_destroy(game *self)
{
    source_close(&self->playing);
    source_close(&self->demo);
    if (self->online.finder)
        chicane_finder_close(self->online.finder);
    scout_forget(&self->online.fleet);
    sound_close(&self->audio);
    input_close(&self->controls);
    display_close(&self->view);
    SDL_Quit();
    courses_release(&self->courses);
    free(self->scene);
    free(self);
}
