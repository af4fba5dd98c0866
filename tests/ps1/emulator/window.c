/* pcsxr's own GPU plugins need Xv or OpenGL. This shows the software rasteriser's picture anywhere.
 */
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/ps1/emulator/plugin.h"

/* In the order of the pad's bits. */
static const SDL_Scancode keys[16] = {
    SDL_SCANCODE_TAB, SDL_SCANCODE_UNKNOWN, SDL_SCANCODE_UNKNOWN, SDL_SCANCODE_RETURN,
    SDL_SCANCODE_UP,  SDL_SCANCODE_RIGHT,   SDL_SCANCODE_DOWN,    SDL_SCANCODE_LEFT,
    SDL_SCANCODE_1,   SDL_SCANCODE_2,       SDL_SCANCODE_Q,       SDL_SCANCODE_W,
    SDL_SCANCODE_D,   SDL_SCANCODE_X,       SDL_SCANCODE_Z,       SDL_SCANCODE_S};

uint16_t window_show(void)
{
    static SDL_Renderer *renderer;
    static SDL_Texture *texture;
    if (!renderer) {
        SDL_Window *window;
        if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 ||
            SDL_CreateWindowAndRenderer(960, 720, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
            fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
            _exit(EXIT_FAILURE);
        }
        SDL_SetWindowTitle(window, "Chicane on a PlayStation (pcsxr)");
        SDL_RenderSetLogicalSize(renderer, PICTURE_WIDTH, 240);
        texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_BGR555, SDL_TEXTUREACCESS_STREAMING,
                                    PICTURE_WIDTH, 256);
    }
    SDL_Rect shown = {.w = PICTURE_WIDTH};
    const uint16_t *pixels = picture_pixels(&shown.h);
    SDL_UpdateTexture(texture, &shown, pixels, VRAM_WIDTH * sizeof *pixels);
    SDL_RenderClear(renderer);
    SDL_RenderCopy(renderer, texture, &shown, NULL);
    SDL_RenderPresent(renderer);

    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            _exit(EXIT_SUCCESS);
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    uint16_t buttons = 0;
    for (int i = 0; i < 16; i++)
        buttons |= (uint16_t)(down[keys[i]] << i);
    return buttons;
}
