/* The game's life outside its frames, which the desktop, the browser and the tests share. */
#ifndef CLIENT_SDK_PC_LAUNCH_H
#define CLIENT_SDK_PC_LAUNCH_H

#include "client-sdk/pc/game.h"

/* Loads the settings and courses. It opens no window. */
game *launch_create(const options *given);
/* Opens the window, and goes where the options ask. On failure `why` has the cause. */
bool launch_start(game *self);
/* Writes the settings if they have changed. Returns 0, or an error for host_error_text. */
int launch_save(game *self);
void launch_destroy(game *self);

#endif
