/* The pad, and the parts of pcsxr's software GPU that would open a window. The rasteriser itself
 * comes from libDFXVideo.so, which this library links. */
#include "tests/ps1/emulator/plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define DIGITAL_PAD 4

extern uint16_t *psxVuw;
/* The start of the GPU plugin's PSXDisplay_t: pairs of x and y. */
extern struct {
    int32_t new_size[2], size[2], position[2];
} PSXDisplay;

static pad_report scripted = {DIGITAL_PAD, UINT16_MAX, {128, 128, 128, 128}};
static uint16_t keyboard;

void plugin_fail(const char *what)
{
    perror(what);
    _exit(EXIT_FAILURE);
}

const uint16_t *picture_pixels(int *height)
{
    *height = PSXDisplay.size[1] > 240 ? 256 : 240;
    return psxVuw + VRAM_WIDTH * (PSXDisplay.position[1] & 256);
}

void picture_save_ppm(const char *path)
{
    int height;
    const uint16_t *pixels = picture_pixels(&height);
    FILE *file = fopen(path, "wb");
    if (!file)
        plugin_fail(path);
    fprintf(file, "P6\n%d %d\n255\n", PICTURE_WIDTH, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < PICTURE_WIDTH; x++)
            for (int shift = 0; shift < 15; shift += 5)
                fputc((pixels[y * VRAM_WIDTH + x] >> shift & 31) * 255 / 31, file);
    if (fclose(file) != 0)
        plugin_fail(path);
}

/* Called at each vertical blank, in place of the GPU plugin's own pacing and drawing. */
void GPUupdateLace(void)
{
    script_run_frame(&scripted);
#ifdef HAVE_SDL
    if (getenv("CHICANE_WINDOW"))
        keyboard = window_show();
#endif
}

long PADreadPort1(pad_report *pad)
{
    *pad = scripted;
    script_pad_was_read(&scripted);
    pad->released_buttons &= (uint16_t)~keyboard;
    return 0;
}

long PADreadPort2(pad_report *pad)
{
    *pad = (pad_report){DIGITAL_PAD, UINT16_MAX, {0}};
    return 0;
}

unsigned long ulInitDisplay(void)
{
    return 1;
}

#define DOES_NOTHING(name)                                                                         \
    long name(void)                                                                                \
    {                                                                                              \
        return 0;                                                                                  \
    }
DOES_NOTHING(PADinit)
DOES_NOTHING(PADshutdown)
DOES_NOTHING(PADopen)
DOES_NOTHING(PADclose)
DOES_NOTHING(CloseDisplay)
DOES_NOTHING(DoBufferSwap)
DOES_NOTHING(DoClearFrontBuffer)
DOES_NOTHING(DoClearScreenBuffer)
/* pcsxr's one call to the X server. It is replaced when this library is also preloaded. */
DOES_NOTHING(XTestQueryExtension)
