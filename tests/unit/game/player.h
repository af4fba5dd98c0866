/* Plays the real game through SDL's events, with no display, and reads its screen. */
#ifndef TESTS_UNIT_GAME_PLAYER_H
#define TESTS_UNIT_GAME_PLAYER_H

#include "client-sdk/pc/launch.h"

/* Gives this test a home of its own, which is also the working folder. */
void player_move_in(void);
/* With no size, the window is 640 by 480. */
game *player_launch(options given);
void player_quit(game *self);

/* These only queue events. */
void player_key(SDL_Scancode key, bool down);
void player_tap(SDL_Scancode key);
void player_type(const char *text);
void player_point(const game *self, Uint32 type, SDL_Point on_canvas);

void player_frame(game *self);
/* A text of the last frame that starts so; NULL if there is none. */
const chicane_shape *player_sees(const game *self, const char *text);
/* Clicks a text, turning the list's pages to find it, and shows a frame. */
void player_click(game *self, const char *text);
/* Fails if any text of the last frame is off the canvas or on top of another. */
void player_check_layout(const game *self);

#endif
