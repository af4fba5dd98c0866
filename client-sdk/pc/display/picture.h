#ifndef CLIENT_SDK_PC_DISPLAY_PICTURE_H
#define CLIENT_SDK_PC_DISPLAY_PICTURE_H

#include "client-sdk/pc/memory.h"
#include <stddef.h>
#include <stdint.h>

/* Pixels are 0x00BBGGRR, like the scene's colours. */
typedef struct {
    uint32_t *pixels;
    int width, height;
    ptrdiff_t stride; /* In pixels. */
} picture;

/* The caller frees its pixels. */
static inline picture picture_create(int width, int height)
{
    return (picture){memory_zeroed((size_t)width * (size_t)height * sizeof(uint32_t)), width,
                     height, width};
}

static inline picture picture_part(const picture *whole, int x, int y, int width, int height)
{
    return (picture){whole->pixels + y * whole->stride + x, width, height, whole->stride};
}

static inline uint32_t picture_blend(uint32_t under, uint32_t over, uint32_t cover_q8)
{
    uint32_t rest_q8 = 256 - cover_q8;
    return (((under & 0xFF00FF) * rest_q8 + (over & 0xFF00FF) * cover_q8) >> 8 & 0xFF00FF) |
           (((under & 0xFF00) * rest_q8 + (over & 0xFF00) * cover_q8) >> 8 & 0xFF00);
}

#endif
