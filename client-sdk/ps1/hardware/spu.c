#include "client-sdk/ps1/hardware/spu.h"

#include <chicane/ps1.h>

#include "client-sdk/ps1/runtime/registers.h"

#define VOICES 24
#define VOICE(voice, offset) SPU_REGISTER(16 * (voice) + (offset))
enum { LEFT = 0, RIGHT = 2, PITCH = 4, START = 6, ATTACK = 8, SUSTAIN = 10 };
enum {
    MAIN_LEFT = 0x180,
    MAIN_RIGHT = 0x182,
    REVERB_LEFT = 0x184,
    REVERB_RIGHT = 0x186,
    KEY_ON = 0x188,
    MODULATED = 0x190,
    NOISY = 0x194,
    REVERBERANT = 0x198,
    TRANSFER_ADDRESS = 0x1a6,
    CONTROL = 0x1aa,
    TRANSFER_KIND = 0x1ac,
};
enum { CONTROL_ON = 0xc000, CONTROL_DMA_WRITE = 0x20, TRANSFER_NORMAL = 4 };
/* The envelope rises at once to full, and stays. */
#define INSTANT_ATTACK 0x000f
#define MAX_PITCH 0x3fff

#define SETTLE_CYCLES 16000
#define DMA_SPU 4
#define ENABLE_SPU_DMA 0x00080000u
#define DMA_BLOCK_WORDS 16
#define DMA_WRITE_BLOCKS 0x01000201u

/* Below this, sound memory holds the capture buffers. */
#define FIRST_WAVE_ADDRESS 0x1010
#define BLOCK_BYTES 16
enum { BLOCK_LOOPS_BACK = 3, BLOCK_STARTS_LOOP = 4 };

/* The SPU takes a setting at its next sample, and a transfer's last bytes some time after DMA. */
static void settle(void)
{
    for (uint32_t start = chicane_ps1_cycles(); chicane_ps1_cycles() - start < SETTLE_CYCLES;)
        continue;
}

void spu_open(void)
{
    SPU_REGISTER(CONTROL) = CONTROL_ON;
    SPU_REGISTER(TRANSFER_KIND) = TRANSFER_NORMAL;
    SPU_REGISTER(MAIN_LEFT) = SPU_FULL_VOLUME;
    SPU_REGISTER(MAIN_RIGHT) = SPU_FULL_VOLUME;
    static const uint16_t cleared[] = {REVERB_LEFT, REVERB_RIGHT, MODULATED, NOISY, REVERBERANT};
    for (unsigned i = 0; i < sizeof cleared / sizeof *cleared; i++)
        SPU_REGISTER(cleared[i]) = 0;
    for (unsigned voice = 0; voice < VOICES; voice++)
        spu_play(voice, 0, 0, 0);
    DMA_ENABLE |= ENABLE_SPU_DMA;
    settle();
}

static void upload(uint32_t address, const void *bytes, uint32_t count)
{
    SPU_REGISTER(TRANSFER_ADDRESS) = (uint16_t)(address / 8);
    SPU_REGISTER(CONTROL) = CONTROL_ON | CONTROL_DMA_WRITE;
    settle();
    memory_barrier();
    DMA_ADDRESS(DMA_SPU) = (uint32_t)bytes;
    DMA_BLOCKS(DMA_SPU) = count / (4 * DMA_BLOCK_WORDS) << 16 | DMA_BLOCK_WORDS;
    DMA_CONTROL(DMA_SPU) = DMA_WRITE_BLOCKS;
    while (DMA_CONTROL(DMA_SPU) & DMA_BUSY)
        continue;
    memory_barrier();
    settle();
    SPU_REGISTER(CONTROL) = CONTROL_ON;
    settle();
}

void spu_loop(unsigned voice, unsigned blocks, int (*sample)(unsigned index))
{
    /* ADPCM with no filter and no shift is plain 4-bit samples, after a two-byte header. */
    _Alignas(4) uint8_t wave[SPU_MAX_BLOCKS][BLOCK_BYTES];
    for (unsigned block = 0, index = 0; block < blocks; block++) {
        wave[block][0] = 0;
        wave[block][1] = block == 0            ? BLOCK_STARTS_LOOP
                         : block == blocks - 1 ? BLOCK_LOOPS_BACK
                                               : 0;
        for (unsigned i = 2; i < BLOCK_BYTES; i++, index += 2)
            wave[block][i] = (uint8_t)((sample(index) & 15) | (sample(index + 1) & 15) << 4);
    }
    uint32_t address = FIRST_WAVE_ADDRESS + voice * sizeof wave;
    upload(address, wave, blocks * BLOCK_BYTES);
    VOICE(voice, START) = (uint16_t)(address / 8);
    VOICE(voice, ATTACK) = INSTANT_ATTACK;
    VOICE(voice, SUSTAIN) = 0;
    SPU_REGISTER(KEY_ON) = (uint16_t)(1u << voice);
}

void spu_play(unsigned voice, int32_t pitch, int32_t left_volume, int32_t right_volume)
{
    VOICE(voice, PITCH) = (uint16_t)(pitch < MAX_PITCH ? pitch : MAX_PITCH);
    VOICE(voice, LEFT) = (uint16_t)left_volume;
    VOICE(voice, RIGHT) = (uint16_t)right_volume;
}
