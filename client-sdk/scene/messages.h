#ifndef CLIENT_SDK_SCENE_MESSAGES_H
#define CLIENT_SDK_SCENE_MESSAGES_H

#include <chicane/hud.h>

void messages_draw_banner(const chicane_hud *hud, chicane_canvas *canvas);
/* This also ages every message. */
void messages_draw_news(chicane_hud *hud, chicane_canvas *canvas, uint32_t now_us, int news_x,
                        int news_bottom, int news_width);
/* Centred text on a dark plate. Red is hard to read there, so it gives white on red. */
void messages_plate(chicane_canvas *canvas, int y, int size, uint32_t colour, const char *text);

#endif
