/* The colours that several parts of the landscape share. */
#ifndef CLIENT_SDK_SCENE_PALETTE_H
#define CLIENT_SDK_SCENE_PALETTE_H

#include "common/track/scenery.h"
#include <chicane/scene.h>

#define PALETTE_WHITE CHICANE_RGB(244, 244, 240)
#define PALETTE_RED CHICANE_RGB(224, 44, 44)
#define PALETTE_BLUE CHICANE_RGB(32, 92, 204)
#define PALETTE_YELLOW CHICANE_RGB(255, 204, 32)
#define PALETTE_DARK CHICANE_RGB(28, 32, 44)
#define PALETTE_CONCRETE CHICANE_RGB(200, 202, 206)

typedef struct {
    uint32_t sky, horizon;
    uint32_t ground, patches;   /* Beyond the barriers, and what it shades into here and there. */
    uint32_t verge[2], trap[2]; /* Stripes of run-off; the trap is outside a corner. */
} land_colours;

extern const land_colours palette_lands[SCENERIES];

#endif
