/* Short looped waves on the sound processor's voices. */
#ifndef CLIENT_SDK_PS1_HARDWARE_SPU_H
#define CLIENT_SDK_PS1_HARDWARE_SPU_H

#include <stdint.h>

#define SPU_BLOCK_SAMPLES 28
#define SPU_MAX_BLOCKS 128
#define SPU_SAMPLES_PER_S 44100
/* The pitch at which a wave plays at that rate. */
#define SPU_NORMAL_PITCH 4096
#define SPU_FULL_VOLUME 0x3fff

void spu_open(void);
/* Starts a voice, silent, on a wave of `blocks` blocks (a multiple of 4). `sample` gives -8 to 7.
 */
void spu_loop(unsigned voice, unsigned blocks, int (*sample)(unsigned index));
void spu_play(unsigned voice, int32_t pitch, int32_t left_volume, int32_t right_volume);

#endif
