#include "client-sdk/pc/game.h"
#include "client-sdk/pc/memory.h"
#include <errno.h>

#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720

static int fail(const char *doing, const char *cause)
{
    fprintf(stderr, "chicane: %s%s%s\n", doing, doing[0] ? ": " : "", cause);
    return 1;
}

static int move_key(const game *self)
{
    const options *given = &self->given;
    char why[GAME_WHY_BYTES];
    chicane_status status =
        given->export_key ? chicane_key_export(self->name, given->export_key, why, sizeof why)
                          : chicane_key_import(self->name, given->import_key, why, sizeof why);
    if (status != CHICANE_OK)
        return fail("", why);
    printf("%s the key of %s\n", given->export_key ? "exported" : "imported", self->name);
    return 0;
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
        SDL_strlcpy(online->address, given->address, sizeof online->address);
        SDL_strlcpy(online->room, given->room ? given->room : "", sizeof online->room);
        SDL_strlcpy(online->password, given->password ? given->password : "",
                    sizeof online->password);
        SDL_strlcpy(online->enrol_code, given->enrol_code ? given->enrol_code : "",
                    sizeof online->enrol_code);
        online->spectate = given->spectate;
        lobby_connect(self, true);
    } else if (given->track >= 0 || given->autopilot) {
        game_start_offline(self);
    }
}

static int play(game *self)
{
    const options *given = &self->given;
    if (given->replay && !source_replay(&self->playing, given->replay, self->why, sizeof self->why))
        return fail("", self->why);
    if (!open_window(self))
        return fail("cannot open a window", SDL_GetError());
    size_t scene_bytes = chicane_scene_bytes(CHICANE_DETAIL_HIGH);
    chicane_scene_init(memory_zeroed(scene_bytes), scene_bytes, CHICANE_DETAIL_HIGH, &self->scene);
    self->controls.bindings = self->chosen.bindings;
    self->now_us = chicane_now_us();
    go_where_asked(self);

    uint64_t start_ms = SDL_GetTicks64();
    while (!self->quitting) {
        if (!game_step(self))
            return fail("cannot draw", SDL_GetError());
        self->quitting |=
            given->seconds > 0 && (double)(SDL_GetTicks64() - start_ms) >= given->seconds * 1000;
    }
    if (self->failed)
        return 1;
    if (given->screenshot && !display_save(&self->view, given->screenshot))
        return fail("cannot save the screenshot", SDL_GetError());
    if (given->address && given->seconds > 0 && self->showing == SCREEN_CONNECTING)
        return fail(given->address, "not in a room when the time was up");
    return 0;
}

/* Options last for this run only: where one still stands, the file keeps what it had. */
static int play_with_options(game *self)
{
    const options *given = &self->given;
    settings *chosen = &self->chosen;
    int *fields[] = {&chosen->camera, &chosen->track, &chosen->fullscreen, &chosen->renderer};
    int values[] = {given->camera, given->track, given->fullscreen ? 1 : -1, given->renderer};
    int kept[SDL_arraysize(fields)];
    for (size_t i = 0; i < SDL_arraysize(fields); i++) {
        kept[i] = *fields[i];
        if (values[i] >= 0)
            *fields[i] = values[i];
    }
    int status = play(self);
    for (size_t i = 0; i < SDL_arraysize(fields); i++) {
        if (*fields[i] == values[i])
            *fields[i] = kept[i];
    }
    return status;
}

static void release(game *self)
{
    source_close(&self->playing);
    source_close(&self->demo);
    if (self->online.finder)
        chicane_finder_close(self->online.finder);
    sound_close(&self->audio);
    input_close(&self->controls);
    display_close(&self->view);
    SDL_Quit();
    free(self->scene);
    free(self);
}

int main(int argc, char **argv)
{
    options given = options_read(argc, argv);
    char *folder = SDL_GetPrefPath(NULL, "chicane"), path[4000];
    if (!folder)
        return fail("no folder for settings", SDL_GetError());
    SDL_snprintf(path, sizeof path, "%sgame.ini", folder);
    SDL_free(folder);

    game *self = memory_zeroed(sizeof *self);
    settings *chosen = &self->chosen, loaded;
    self->given = given;
    settings_load(chosen, path);
    memcpy(&loaded, chosen, sizeof loaded);
    if (!chosen->name[0] && given.name)
        SDL_strlcpy(chosen->name, given.name, sizeof chosen->name);
    else if (!chosen->name[0])
        SDL_snprintf(chosen->name, sizeof chosen->name, "racer %04u", chicane_now_us() % 10000);
    SDL_strlcpy(self->name, given.name ? given.name : chosen->name, sizeof self->name);
    SDL_strlcpy(self->key_path, "chicane-driver.key", sizeof self->key_path);

    int status = given.export_key || given.import_key ? move_key(self) : play_with_options(self);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst it is saved needlessly. */
    if (memcmp(&loaded, chosen, sizeof loaded) != 0 && !settings_save(chosen, path))
        status = fail(path, strerror(errno));
    release(self);
    return status;
}
