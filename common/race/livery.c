#include "common/race/livery.h"

const livery_paint livery_paints[LIVERY_COLOURS] = {
    {"Red", 0xe82024},    {"Blue", 0x1c60ec},   {"Yellow", 0xffcc10}, {"Green", 0x10a858},
    {"White", 0xf6f6fa},  {"Orange", 0xff7c10}, {"Cyan", 0x38c8ec},   {"Purple", 0x9440dc},
    {"Pink", 0xff70b0},   {"Black", 0x343642},  {"Lime", 0xa0e020},   {"Navy", 0x1c308c},
    {"Silver", 0xb8c0cc}, {"Maroon", 0x941434}, {"Teal", 0x00b0a4},   {"Forest", 0x0c643c},
};

static int32_t distance_squared(uint32_t a, uint32_t b)
{
    int32_t sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int32_t apart = (int32_t)(a >> shift & 255) - (int32_t)(b >> shift & 255);
        sum += apart * apart;
    }
    return sum;
}

uint8_t livery_nearest_colour(uint32_t rgb)
{
    uint8_t nearest = 0;
    for (uint8_t i = 1; i < LIVERY_COLOURS; i++)
        if (distance_squared(rgb, livery_paints[i].rgb) <
            distance_squared(rgb, livery_paints[nearest].rgb))
            nearest = i;
    return (uint8_t)(nearest + 1);
}
