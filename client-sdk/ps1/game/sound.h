/* The engine, the nearest rival's, tyres, kerbs, knocks and the start lights. */
#ifndef CLIENT_SDK_PS1_GAME_SOUND_H
#define CLIENT_SDK_PS1_GAME_SOUND_H

#include <chicane/scene.h>

/* Starts as all zeros. */
typedef struct {
    uint32_t updated_us;
    int32_t knock_volume, beep_volume, beep_pitch, squeal_volume;
    int rival, candidate;
} sound;

void sound_open(void);
void sound_event(sound *self, const chicane_event *event);
/* Plays what `car`'s driver hears; quietly unless `loud`. */
void sound_update(sound *self, const chicane_race *race, const chicane_frame *frame, int car,
                  bool loud, uint32_t now_us);

#endif
