/* Double-buffered drawing. The processor lists one frame's packets while DMA feeds the GPU the
 * frame before. A frame is painted in three parts: the back list in order, the ordering table from
 * far to near, and the front list in order. */
#ifndef CLIENT_SDK_PS1_HARDWARE_GPU_H
#define CLIENT_SDK_PS1_HARDWARE_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GPU_WIDTH 320
#define GPU_DEPTHS 1024
/* Where textures may go in video memory, clear of both pictures. */
#define GPU_TEXTURE_X 320

/* The top byte of a packet's first word, above its colour. */
#define GPU_TRIANGLE 0x20000000u
#define GPU_QUAD 0x28000000u
#define GPU_SHADED_QUAD 0x38000000u
#define GPU_LINE 0x40000000u
#define GPU_BOX 0x60000000u
#define GPU_SPRITE 0x64000000u
#define GPU_HALF_CLEAR 0x02000000u
/* The 4-bit page at GPU_TEXTURE_X, blending half and half. */
#define GPU_TEXTURE_PAGE (GPU_TEXTURE_X / 64)

/* A packet is a tag, then its words. The tag holds their count and the next packet's address. */
#define GPU_ADDRESS_MASK 0xffffffu

typedef struct {
    uint32_t *next, *end; /* Room for packets. */
    uint32_t *depths;     /* The ordering table; 0 is nearest. */
    uint32_t *back_tail, *front_tail;
    int height;
} gpu_frame;

/* Whether the loader left the console in PAL. Ask before gpu_open. */
bool gpu_is_pal(void);
/* 320 by 240 at 60 Hz, or by 256 at 50 Hz. It may be called again between frames. */
void gpu_open(bool pal);
/* Copies 16-bit pixels, two to a word, to video memory. Not while a frame is being drawn. */
void gpu_upload(int x, int y, int width, int height, const uint32_t *pixels);

void gpu_begin(gpu_frame *frame);
/* Waits until the frame before is drawn. */
void gpu_finish_drawing(void);
/* Shows the frame before at the next vertical blank, and starts drawing this one. */
void gpu_present(void);
/* Until the vertical blank after that one; negative once it has been missed. */
int32_t gpu_cycles_left(void);

static inline uint32_t gpu_xy(int x, int y)
{
    return (uint16_t)x | (uint32_t)y << 16;
}

/* Links a packet in after `tag`, which is a depth's entry or another packet. */
static inline void gpu_link(uint32_t *tag, uint32_t *packet, uint32_t words)
{
    uint32_t old = *tag;
    *packet = words << 24 | (old & GPU_ADDRESS_MASK);
    *tag = (old & ~GPU_ADDRESS_MASK) | ((uint32_t)packet & GPU_ADDRESS_MASK);
}

/* The same, but quicker, for a depth's entry, whose own length is zero. */
static inline void gpu_file(uint32_t *entry, uint32_t *packet, uint32_t words)
{
    *packet = words << 24 | *entry;
    *entry = (uint32_t)packet & GPU_ADDRESS_MASK;
}

/* Adds a packet to the end of a list, and returns its words to fill in; NULL if there is no room.
 */
static inline uint32_t *gpu_append(gpu_frame *frame, uint32_t **tail, uint32_t words)
{
    uint32_t *packet = frame->next;
    if (packet + 1 + words > frame->end)
        return NULL;
    frame->next = packet + 1 + words;
    gpu_link(*tail, packet, words);
    *tail = packet;
    return packet + 1;
}

/* Packets for the front list, each of which leads to the next in memory. That takes no reading. */
typedef struct {
    uint32_t *next, *end;
} gpu_run;

/* Nothing else may add a packet until gpu_end_front. */
static inline gpu_run gpu_begin_front(const gpu_frame *frame)
{
    return (gpu_run){frame->next, frame->end};
}

/* Returns the words of a new packet to fill in; NULL if there is no room. */
static inline uint32_t *gpu_write(gpu_run *run, uint32_t words)
{
    uint32_t *packet = run->next, *after = packet + 1 + words;
    if (__builtin_expect(after >= run->end, 0))
        return NULL;
    *packet = words << 24 | ((uint32_t)after & GPU_ADDRESS_MASK);
    run->next = after;
    return packet + 1;
}

/* The run ends in an empty packet, for which gpu_write has left room. */
static inline void gpu_end_front(gpu_frame *frame, gpu_run run)
{
    if (run.next == frame->next)
        return;
    *run.next = *frame->front_tail;
    *frame->front_tail = (uint32_t)frame->next & GPU_ADDRESS_MASK;
    frame->front_tail = run.next;
    frame->next = run.next + 1;
}

#endif
