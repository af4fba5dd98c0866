/* The renderer that needs no graphics driver. */
#include "client-sdk/pc/display/paint.h"
#include "client-sdk/pc/display/render.h"
#include "client-sdk/pc/display/renderer.h"
#include "client-sdk/pc/memory.h"

typedef struct {
    renderer calls;
    SDL_Renderer *output;
    SDL_Texture *texture;
    picture screen;
    raster *filler;
    lettering *letters;
} software;

static bool begin(renderer *base, int width, int height)
{
    software *self = (software *)base;
    if (width == self->screen.width && height == self->screen.height)
        return true;
    if (self->texture)
        SDL_DestroyTexture(self->texture);
    self->texture = SDL_CreateTexture(self->output, SDL_PIXELFORMAT_XBGR8888,
                                      SDL_TEXTUREACCESS_STREAMING, width, height);
    if (!self->texture)
        return false;
    free(self->screen.pixels);
    self->screen = picture_create(width, height);
    return true;
}

static void draw_scene(renderer *base, const chicane_frame *frame, SDL_Rect area, bool mirrored)
{
    software *self = (software *)base;
    picture part = picture_part(&self->screen, area.x, area.y, area.w, area.h);
    render_frame(self->filler, frame, &part, mirrored);
}

static void draw_canvas(renderer *base, const chicane_canvas *canvas, float pixels_per_unit)
{
    software *self = (software *)base;
    paint_canvas(self->letters, canvas, &self->screen, pixels_per_unit);
}

static void show(renderer *base)
{
    software *self = (software *)base;
    SDL_UpdateTexture(self->texture, NULL, self->screen.pixels,
                      self->screen.width * (int)sizeof(uint32_t));
    SDL_RenderCopy(self->output, self->texture, NULL, NULL);
    SDL_RenderPresent(self->output);
}

static void read_back(renderer *base, const picture *copy)
{
    const picture *screen = &((software *)base)->screen;
    memcpy(copy->pixels, screen->pixels,
           (size_t)screen->width * (size_t)screen->height * sizeof(uint32_t));
}

static void destroy(renderer *base)
{
    software *self = (software *)base;
    SDL_DestroyRenderer(self->output);
    raster_destroy(self->filler);
    lettering_destroy(self->letters);
    free(self->screen.pixels);
    free(self);
}

renderer *renderer_software(SDL_Window *window)
{
    SDL_Renderer *output = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!output)
        return NULL;
    software *self = memory_zeroed(sizeof *self);
    self->calls = (renderer){begin, draw_scene, draw_canvas, show, read_back, destroy};
    self->output = output;
    self->filler = raster_create();
    self->letters = lettering_create();
    return &self->calls;
}
