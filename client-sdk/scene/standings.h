#ifndef CLIENT_SDK_SCENE_STANDINGS_H
#define CLIENT_SDK_SCENE_STANDINGS_H

#include <chicane/hud.h>

/* The running order beside the picture: the leader, and those round `car`. */
void standings_tower(chicane_canvas *canvas, const chicane_race *race, bool racing, int car, int x,
                     int y, unsigned max_rows);

#endif
