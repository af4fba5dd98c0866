#include "client-sdk/pc/display/display.h"

#include "client-sdk/pc/display/gl_context.h"

#define CANVAS_SCALE 4
#define CANVAS_LEAST_WIDTH 480
#define CANVAS_LEAST_HEIGHT 360
/* A phone's window gets a smaller canvas, so that its text can be read and its rows pressed. */
#define SMALL_CANVAS_WIDTH 320
#define SMALL_CANVAS_HEIGHT 280
#define READABLE_ZOOM 1.3F
/* A browser's one thread could not fill all of a phone's pixels. */
#ifdef __EMSCRIPTEN__
#define SOFTWARE_WINDOW 0
#else
#define SOFTWARE_WINDOW SDL_WINDOW_ALLOW_HIGHDPI
#endif

const char *display_method_text(display_method method)
{
    static const char *const texts[DISPLAY_METHODS] = {"Automatic", "OpenGL", "Software"};
    return texts[method];
}

static bool open_window(display *self, int width, int height, Uint32 flags)
{
    self->window =
        SDL_CreateWindow("Chicane", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         flags | SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE);
    if (self->window)
        SDL_SetWindowMinimumSize(self->window, 320, 240);
    return self->window;
}

static bool open_opengl(display *self, int width, int height, bool needs_gpu)
{
    if (!gl_context_prepare(needs_gpu) ||
        !open_window(self, width, height, SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI))
        return false;
    self->context = gl_context_create(self->window, needs_gpu);
    if (self->context)
        self->drawing = renderer_opengl(self->window, SDL_GL_GetProcAddress);
    return self->drawing;
}

bool display_open(display *self, int width, int height, display_method method)
{
    if (method != DISPLAY_SOFTWARE && !open_opengl(self, width, height, method != DISPLAY_OPENGL)) {
        if (method == DISPLAY_OPENGL)
            fprintf(stderr, "chicane: drawing in software, for want of OpenGL 3.3: %s\n",
                    SDL_GetError());
        display_close(self);
        SDL_GL_ResetAttributes();
    }
    if (!self->drawing && open_window(self, width, height, SOFTWARE_WINDOW))
        self->drawing = renderer_software(self->window);
    if (self->drawing)
        SDL_ShowWindow(self->window);
    return self->drawing;
}

void display_close(display *self)
{
    if (self->drawing)
        self->drawing->destroy(self->drawing);
    if (self->context)
        SDL_GL_DeleteContext(self->context);
    if (self->window)
        SDL_DestroyWindow(self->window);
    self->drawing = NULL;
    self->context = NULL;
    self->window = NULL;
}

static float zoom_of(const display *self)
{
    float width = (float)self->width, height = (float)self->height;
    int window_width;
    SDL_GetWindowSize(self->window, &window_width, NULL);
    float readable = READABLE_ZOOM * width / (float)SDL_max(window_width, 1);
    float usual = SDL_min(width / CANVAS_LEAST_WIDTH, height / CANVAS_LEAST_HEIGHT);
    float largest = SDL_min(width / SMALL_CANVAS_WIDTH, height / SMALL_CANVAS_HEIGHT);
    return SDL_clamp(readable, usual, largest);
}

bool display_begin(display *self, bool half_size)
{
    int width, height;
    SDL_GL_GetDrawableSize(self->window, &width, &height);
    self->width = width = SDL_max(width >> half_size, 1);
    self->height = height = SDL_max(height >> half_size, 1);
    self->zoom = zoom_of(self);
    chicane_canvas_begin(&self->canvas, (int)((float)width / self->zoom + 0.99F),
                         (int)((float)height / self->zoom + 0.99F), CANVAS_SCALE);
    return self->drawing->begin(self->drawing, width, height);
}

const chicane_frame *display_scene(display *self, chicane_scene *scene, chicane_race *race,
                                   chicane_view *view, const SDL_Rect *mirror)
{
    SDL_Rect whole = {0, 0, self->width, self->height}, area = whole;
    if (mirror)
        area = (SDL_Rect){
            (int)((float)mirror->x * self->zoom), (int)((float)mirror->y * self->zoom),
            (int)((float)mirror->w * self->zoom) + 1, (int)((float)mirror->h * self->zoom) + 1};
    view->width = (uint16_t)area.w;
    view->height = (uint16_t)area.h;
    const chicane_frame *frame = chicane_scene_build(scene, race, view);
    SDL_Rect seen;
    if (SDL_IntersectRect(&area, &whole, &seen))
        self->drawing->draw_scene(self->drawing, frame, seen, mirror);
    return frame;
}

/* Where the driver does not wait for the screen, this keeps the game from spinning. It runs a
 * little fast, so as not to fight a driver that does. */
static void pace(display *self)
{
#ifdef __EMSCRIPTEN__
    (void)self; /* The browser says when a frame is due. */
#else
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->window), &mode);
    uint64_t per_s = SDL_GetPerformanceFrequency(), now = SDL_GetPerformanceCounter();
    if (now < self->due_ticks)
        SDL_Delay((Uint32)((self->due_ticks - now) * 1000 / per_s));
    self->due_ticks = SDL_max(self->due_ticks, now) +
                      per_s / (uint64_t)(mode.refresh_rate > 0 ? mode.refresh_rate + 2 : 60);
#endif
}

void display_finish(display *self)
{
    self->drawing->draw_canvas(self->drawing, &self->canvas, self->zoom / CANVAS_SCALE);
    self->drawing->show(self->drawing);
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
    picture copy = picture_create(self->width, self->height);
    self->drawing->read(self->drawing, &copy);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        copy.pixels, copy.width, copy.height, 32, copy.width * (int)sizeof(uint32_t),
        SDL_PIXELFORMAT_XBGR8888);
    bool saved = surface && SDL_SaveBMP(surface, path) == 0;
    SDL_FreeSurface(surface);
    free(copy.pixels);
    return saved;
}
