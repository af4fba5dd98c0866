/* The GPU drops a polygon over 1,023 pixels wide or 511 high, and the GTE cannot project a point
 * very near the eye. So a face that leaves a guard band round the picture is cut down to it. */
#ifndef CLIENT_SDK_PS1_DRAW_CLIP_H
#define CLIENT_SDK_PS1_DRAW_CLIP_H

#include <stdint.h>

/* From the picture's middle. */
#define CLIP_HALF_HEIGHT 248
#define CLIP_HALF_WIDTH (2 * CLIP_HALF_HEIGHT)
#define CLIP_MAX_CORNERS 12

/* A point that lands at (x, y) * CLIP_HALF_HEIGHT / w from the picture's middle. */
typedef struct {
    int32_t x, y, w;
    uint32_t xy; /* Where the GTE put it, which neighbouring faces use too; or CLIP_UNPLACED. */
} clip_corner;

#define CLIP_UNPLACED 0x80008000u

/* Writes the corners of what is left as GPU words, and returns how many; `corners` is spoiled. */
unsigned clip_polygon(clip_corner corners[CLIP_MAX_CORNERS], unsigned count, int middle_y,
                      uint32_t xy[CLIP_MAX_CORNERS]);

#endif
