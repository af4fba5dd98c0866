#include "client-sdk/pc/display.h"

#include "client-sdk/pc/memory.h"

#define CANVAS_SCALE 4
#define CANVAS_LEAST_WIDTH 480
#define CANVAS_LEAST_HEIGHT 360

bool display_open(display *self, int width, int height)
{
    self->filler = raster_create();
    self->window = SDL_CreateWindow("Chicane", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                    width, height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!self->window)
        return false;
    SDL_SetWindowMinimumSize(self->window, 320, 240);
    self->renderer = SDL_CreateRenderer(self->window, -1, SDL_RENDERER_PRESENTVSYNC);
    return self->renderer;
}

void display_close(display *self)
{
    if (self->renderer)
        SDL_DestroyRenderer(self->renderer);
    if (self->window)
        SDL_DestroyWindow(self->window);
    if (self->filler)
        raster_destroy(self->filler);
    paint_release(&self->paint);
    free(self->screen.pixels);
}

bool display_begin(display *self, bool half_size)
{
    int width, height;
    if (SDL_GetRendererOutputSize(self->renderer, &width, &height) != 0)
        return false;
    width = SDL_max(width >> half_size, 1);
    height = SDL_max(height >> half_size, 1);
    if (width != self->screen.width || height != self->screen.height) {
        if (self->texture)
            SDL_DestroyTexture(self->texture);
        self->texture = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_XBGR8888,
                                          SDL_TEXTUREACCESS_STREAMING, width, height);
        if (!self->texture)
            return false;
        free(self->screen.pixels);
        self->screen = (picture){memory_zeroed((size_t)width * (size_t)height * sizeof(uint32_t)),
                                 width, height, width};
    }
    self->zoom = SDL_min((float)width / CANVAS_LEAST_WIDTH, (float)height / CANVAS_LEAST_HEIGHT);
    chicane_canvas_begin(&self->canvas, (int)((float)width / self->zoom + 0.99F),
                         (int)((float)height / self->zoom + 0.99F), CANVAS_SCALE);
    return true;
}

/* Where the driver does not wait for the screen, this keeps the game from spinning. It runs a
 * little fast, so as not to fight a driver that does. */
static void pace(display *self)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->window), &mode);
    uint64_t per_s = SDL_GetPerformanceFrequency(), now = SDL_GetPerformanceCounter();
    if (now < self->due_ticks)
        SDL_Delay((Uint32)((self->due_ticks - now) * 1000 / per_s));
    self->due_ticks = SDL_max(self->due_ticks, now) +
                      per_s / (uint64_t)(mode.refresh_rate > 0 ? mode.refresh_rate + 2 : 60);
}

void display_finish(display *self)
{
    paint_canvas(&self->paint, &self->canvas, &self->screen, self->zoom / CANVAS_SCALE);
    SDL_UpdateTexture(self->texture, NULL, self->screen.pixels,
                      self->screen.width * (int)sizeof(uint32_t));
    SDL_RenderCopy(self->renderer, self->texture, NULL, NULL);
    SDL_RenderPresent(self->renderer);
    pace(self);
}

SDL_Point display_pointer(const display *self, int x, int y)
{
    int width, height;
    SDL_GetWindowSize(self->window, &width, &height);
    return (SDL_Point){x * self->canvas.width / SDL_max(width, 1),
                       y * self->canvas.height / SDL_max(height, 1)};
}

bool display_save(const display *self, const char *path)
{
    const picture *screen = &self->screen;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        screen->pixels, screen->width, screen->height, 32, screen->width * (int)sizeof(uint32_t),
        SDL_PIXELFORMAT_XBGR8888);
    bool saved = surface && SDL_SaveBMP(surface, path) == 0;
    SDL_FreeSurface(surface);
    return saved;
}
