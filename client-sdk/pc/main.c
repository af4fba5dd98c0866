#include "client-sdk/pc/launch.h"
#include "host/error.h"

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

static int play(game *self)
{
    const options *given = &self->given;
    if (!launch_start(self))
        return fail("", self->why);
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

int main(int argc, char **argv)
{
    options given = options_read(argc, argv);
    game *self = launch_create(&given);
    int status = given.export_key || given.import_key ? move_key(self) : play(self);
    int error = launch_save(self);
    if (error)
        status = fail("cannot save game.ini", host_error_text(error));
    launch_destroy(self);
    return status;
}
