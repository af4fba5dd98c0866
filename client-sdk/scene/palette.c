#include "client-sdk/scene/palette.h"

const land_colours palette_lands[SCENERIES] = {
    [SCENERY_COUNTRY] = {.sky = CHICANE_RGB(36, 108, 224),
                         .horizon = CHICANE_RGB(188, 220, 244),
                         .ground = CHICANE_RGB(78, 156, 62),
                         .patches = CHICANE_RGB(150, 184, 70),
                         .verge = {CHICANE_RGB(98, 180, 66), CHICANE_RGB(86, 166, 60)},
                         .trap = {CHICANE_RGB(222, 198, 142), CHICANE_RGB(214, 189, 134)}},
    [SCENERY_CITY] = {.sky = CHICANE_RGB(44, 124, 226),
                      .horizon = CHICANE_RGB(204, 222, 240),
                      .ground = CHICANE_RGB(160, 158, 156),
                      .patches = CHICANE_RGB(124, 146, 112),
                      .verge = {CHICANE_RGB(190, 184, 174), CHICANE_RGB(180, 174, 165)},
                      .trap = {CHICANE_RGB(96, 156, 188), CHICANE_RGB(88, 146, 180)}},
    [SCENERY_DESERT] = {.sky = CHICANE_RGB(40, 122, 214),
                        .horizon = CHICANE_RGB(240, 224, 196),
                        .ground = CHICANE_RGB(222, 182, 118),
                        .patches = CHICANE_RGB(196, 138, 88),
                        .verge = {CHICANE_RGB(232, 200, 140), CHICANE_RGB(224, 190, 130)},
                        .trap = {CHICANE_RGB(196, 128, 88), CHICANE_RGB(186, 120, 82)}},
};
