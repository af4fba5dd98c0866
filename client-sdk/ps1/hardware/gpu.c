#include "client-sdk/ps1/hardware/gpu.h"

#include <chicane/ps1.h>

#include "client-sdk/ps1/runtime/registers.h"

#define PACKET_WORDS 12288
#define PICTURE_ROWS 256
#define NTSC_FRAME_CYCLES 566204
#define PAL_FRAME_CYCLES 674000 /* On an NTSC console; a PAL one has 1% more. */

/* Commands to the control port. */
#define RESET 0x00000000u
#define DISPLAY_ON 0x03000000u
#define DMA_TO_GPU 0x04000002u
#define SHOW_FROM_ROW(y) (0x05000000u | (y) << 10)
#define HORIZONTAL_RANGE 0x06c60260u
#define VERTICAL_RANGE(middle, rows)                                                               \
    (0x07000000u | ((middle) + (rows) / 2) << 10 | ((middle) - (rows) / 2))
#define MODE_320_WIDE 0x08000001u
#define MODE_PAL 0x08u

/* Commands to the drawing port. */
#define FORGET_TEXTURES 0x01000000u
#define FILL 0x02000000u
#define UPLOAD 0xa0000000u
#define DRAW_MODE (0xe1000000u | 1 << 10 /* any area */ | 1 << 9 /* dither */ | GPU_TEXTURE_PAGE)
#define CLIP_FROM(x, y) (0xe3000000u | (y) << 10 | (x))
#define CLIP_TO(x, y) (0xe4000000u | (y) << 10 | (x))
#define OFFSET_ROWS(y) (0xe5000000u | (y) << 11)

#define STATUS_PAL (1u << 20)
#define STATUS_IDLE (1u << 26)
#define ENABLE_GPU_AND_TABLE_DMA 0x08000800u
#define DMA_CLEAR_TABLE 0x11000002u
#define DMA_FOLLOW_LIST 0x01000401u

static struct {
    uint32_t depths[GPU_DEPTHS];
    uint32_t packets[PACKET_WORDS];
} lists[2];
/* The list being built, and the picture that it will be drawn on. */
static uint32_t building;
static uint32_t rows, frame_cycles, presented_at;

bool gpu_is_pal(void)
{
    return (GPU_STATUS & STATUS_PAL) != 0;
}

void gpu_finish_drawing(void)
{
    while ((DMA_CONTROL(DMA_GPU) & DMA_BUSY) || !(GPU_STATUS & STATUS_IDLE))
        continue;
}

void gpu_open(bool pal)
{
    rows = pal ? 256 : 240;
    frame_cycles = pal ? PAL_FRAME_CYCLES : NTSC_FRAME_CYCLES;
    DMA_CONTROL(DMA_GPU) = 0;
    DMA_ENABLE |= ENABLE_GPU_AND_TABLE_DMA;
    GPU_CONTROL = RESET;
    GPU_CONTROL = MODE_320_WIDE | (pal ? MODE_PAL : 0);
    GPU_CONTROL = HORIZONTAL_RANGE;
    GPU_CONTROL = VERTICAL_RANGE(pal ? 163 : 136, rows);
    GPU_CONTROL = DMA_TO_GPU;
    for (int picture = 0; picture < 2; picture++) {
        GPU_DRAW = FILL;
        GPU_DRAW = gpu_xy(0, picture * PICTURE_ROWS);
        GPU_DRAW = gpu_xy(GPU_WIDTH, PICTURE_ROWS);
        gpu_finish_drawing();
    }
    GPU_CONTROL = DISPLAY_ON;
}

void gpu_upload(int x, int y, int width, int height, const uint32_t *pixels)
{
    gpu_finish_drawing();
    GPU_DRAW = UPLOAD;
    GPU_DRAW = gpu_xy(x, y);
    GPU_DRAW = gpu_xy(width, height);
    for (int i = 0; i < (width * height + 1) / 2; i++)
        GPU_DRAW = pixels[i];
    gpu_finish_drawing();
    GPU_DRAW = FORGET_TEXTURES;
}

void gpu_begin(gpu_frame *frame)
{
    uint32_t *depths = lists[building].depths, *first = lists[building].packets;
    DMA_ADDRESS(DMA_ORDERING_TABLE) = (uint32_t)&depths[GPU_DEPTHS - 1];
    DMA_BLOCKS(DMA_ORDERING_TABLE) = GPU_DEPTHS;
    DMA_CONTROL(DMA_ORDERING_TABLE) = DMA_CLEAR_TABLE;
    while (DMA_CONTROL(DMA_ORDERING_TABLE) & DMA_BUSY)
        continue;
    memory_barrier();

    uint32_t top = building * PICTURE_ROWS;
    first[0] = 4u << 24 | ((uint32_t)&depths[GPU_DEPTHS - 1] & GPU_ADDRESS_MASK);
    first[1] = DRAW_MODE;
    first[2] = CLIP_FROM(0, top);
    first[3] = CLIP_TO(GPU_WIDTH - 1, top + rows - 1);
    first[4] = OFFSET_ROWS(top);
    /* An empty packet behind the nearest depth, for the front list to grow from. */
    gpu_link(&depths[0], &first[5], 0);
    *frame = (gpu_frame){.next = first + 6,
                         .end = first + PACKET_WORDS,
                         .depths = depths,
                         .back_tail = first,
                         .front_tail = first + 5,
                         .height = (int)rows};
}

void gpu_present(void)
{
    gpu_finish_drawing();
    INTERRUPT_STATUS = ~INTERRUPT_VBLANK;
    while (!(INTERRUPT_STATUS & INTERRUPT_VBLANK))
        continue;
    presented_at = chicane_ps1_cycles();
    GPU_CONTROL = SHOW_FROM_ROW((building ^ 1) * PICTURE_ROWS);

    memory_barrier();
    DMA_ADDRESS(DMA_GPU) = (uint32_t)lists[building].packets;
    DMA_BLOCKS(DMA_GPU) = 0;
    DMA_CONTROL(DMA_GPU) = DMA_FOLLOW_LIST;
    building ^= 1;
}

int32_t gpu_cycles_left(void)
{
    return (int32_t)(frame_cycles - (chicane_ps1_cycles() - presented_at));
}
