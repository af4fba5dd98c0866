/* Engines, tyres, knocks and beeps, all synthesised. */
#ifndef CLIENT_SDK_PC_SOUND_H
#define CLIENT_SDK_PC_SOUND_H

#include <SDL.h>
#include <chicane/scene.h>
#include <chicane/strategy.h>

#define SOUND_RATE_HZ 44100
#define SOUND_ENGINES 3 /* The followed car's, and the nearest rivals'. */

/* Levels run from 0 to 1, and `pan` from -1 (left) to 1. */
typedef struct {
    float pitch_hz, level, load, pan;
} sound_engine;

typedef struct {
    sound_engine engines[SOUND_ENGINES];
    float squeal, rumble, rumble_hz, wind;
} sound_mix;

/* Zeroed, it is silent. */
typedef struct {
    SDL_AudioDeviceID device;
    bool tried;
    float volume;
    sound_mix wanted, playing;
    float knock, beep_s, beep_hz;

    float engine_phases[SOUND_ENGINES], engine_filters[SOUND_ENGINES];
    float squeal_phase, rumble_phase, beep_phase, low_noise, slow_noise;
    uint32_t noise;
} sound;

/* Only the first call does anything. With no sound device, the game is silent. */
void sound_open(sound *self);
void sound_close(sound *self);
/* Once a frame: what the camera hears of `car` and those round it. A null race is silence. */
void sound_follow(sound *self, chicane_race *race, int car, const chicane_frame *frame,
                  float volume);
void sound_event(sound *self, const chicane_event *event);
/* Fills pairs of left and right samples. The device calls it. */
void sound_fill(sound *self, float *samples, size_t pairs);

#endif
