#include "client-sdk/pc/sound.h"

#include <math.h>

#define TURN 6.28318531F
#define SOUND_M_S 340.0F
#define EARSHOT_M 120.0F
#define CYLINDERS 6

/* Four-strokes of six, four and ten cylinders. */
static const float firings_per_turn[CHICANE_CAR_KINDS] = {3, 2, 5};

static float advance(float *phase, float hz)
{
    *phase += hz / SOUND_RATE_HZ;
    *phase -= floorf(*phase);
    return *phase;
}

/* Over about 15 ms, so that a change between frames makes no click. */
static void glide(float *value, float wanted)
{
    *value += (wanted - *value) * 0.0015F + 1e-12F;
}

static float engine_sample(sound *self, int index, float noise)
{
    /* No two cylinders are quite alike, which gives the note its growl. */
    static const float strengths[CYLINDERS + 1] = {1, 0.62F, 0.9F, 0.7F, 0.97F, 0.55F, 1};
    sound_engine *engine = &self->playing.engines[index];
    const sound_engine *wanted = &self->wanted.engines[index];
    glide(&engine->pitch_hz, wanted->pitch_hz);
    glide(&engine->level, wanted->level);
    glide(&engine->load, wanted->load);
    glide(&engine->pan, wanted->pan);
    float cycle = advance(&self->engine_phases[index], engine->pitch_hz / CYLINDERS) * CYLINDERS;
    float stroke = cycle - floorf(cycle), rest = 1 - stroke;
    float pulse = 13 * stroke * rest * rest * rest * rest * rest * strengths[(int)cycle];
    float raw = pulse * (1 + 0.25F * noise) - 0.25F + 0.2F * sinf(cycle * TURN / 2);
    float *filter = &self->engine_filters[index];
    *filter += (raw - *filter) * (0.07F + 0.3F * engine->load);
    return *filter * engine->level * (0.6F + 0.4F * engine->load);
}

static float road_sample(sound *self, float noise)
{
    sound_mix *mix = &self->playing;
    glide(&mix->squeal, self->wanted.squeal);
    glide(&mix->rumble, self->wanted.rumble);
    glide(&mix->wind, self->wanted.wind);
    self->low_noise += (noise - self->low_noise) * 0.03F;
    self->slow_noise += (noise - self->slow_noise) * 0.002F;
    float squeal = advance(&self->squeal_phase, 960 + 2600 * self->slow_noise) * TURN;
    float thud = advance(&self->rumble_phase, self->wanted.rumble_hz) < 0.5F ? 3.0F : 0.8F;
    float sample = mix->squeal * (0.14F * sinf(squeal) + 0.05F * sinf(2 * squeal) + 0.03F * noise) +
                   self->low_noise * (mix->rumble * thud + mix->wind * 0.7F + self->knock * 9) +
                   noise * self->knock * self->knock * 0.4F;
    self->knock = self->knock > 1e-4F ? self->knock * 0.99975F : 0;
    if (self->beep_s > 0) {
        self->beep_s -= 1.0F / SOUND_RATE_HZ;
        sample +=
            fminf(self->beep_s * 8, 0.25F) * sinf(advance(&self->beep_phase, self->beep_hz) * TURN);
    }
    return sample;
}

void sound_fill(sound *self, float *samples, size_t pairs)
{
    for (size_t pair = 0; pair < pairs; pair++) {
        self->noise = self->noise * 1664525U + 1013904223U;
        float noise = (float)(self->noise >> 8) / (1 << 23) - 1;
        float left = road_sample(self, noise), right = left;
        for (int index = 0; index < SOUND_ENGINES; index++) {
            float sample = engine_sample(self, index, noise),
                  pan = self->playing.engines[index].pan;
            left += sample * (1 - pan);
            right += sample * (1 + pan);
        }
        samples[2 * pair] = self->volume * left / (1 + fabsf(left));
        samples[2 * pair + 1] = self->volume * right / (1 + fabsf(right));
    }
}

static void on_device_empty(void *context, Uint8 *bytes, int byte_count)
{
    sound_fill(context, (void *)bytes, (size_t)byte_count / (2 * sizeof(float)));
}

void sound_open(sound *self)
{
    SDL_AudioSpec spec = {.freq = SOUND_RATE_HZ,
                          .format = AUDIO_F32SYS,
                          .channels = 2,
                          .samples = 1024,
                          .callback = on_device_empty,
                          .userdata = self};
    if (self->tried)
        return;
    self->tried = true;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        self->device = SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
    SDL_PauseAudioDevice(self->device, 0);
}

void sound_close(sound *self)
{
    SDL_CloseAudioDevice(self->device);
}

static float metres(int32_t m_q16)
{
    return (float)m_q16 / CHICANE_METRE;
}

static sound_engine hear_engine(chicane_race *race, int car, const chicane_pose *pose,
                                const chicane_frame *frame, chicane_vec3 ear_m_s_q16)
{
    float x = metres(pose->position_m_q16.x - frame->eye_m_q16.x);
    float z = metres(pose->position_m_q16.z - frame->eye_m_q16.z), range_m = hypotf(x, z) + 1;
    float leaving_m_s = (metres(pose->velocity_m_s_q16.x - ear_m_s_q16.x) * x +
                         metres(pose->velocity_m_s_q16.z - ear_m_s_q16.z) * z) /
                        range_m;
    /* A rival's revs are not sent, so they are guessed from its speed. */
    chicane_dials dials = {0};
    if (!chicane_race_dials(race, car, &dials)) {
        float speed_m_s = metres(pose->speed_m_s_q16);
        dials.rpm =
            (uint16_t)(speed_m_s < 30 ? 3200 + speed_m_s * 160 : 6000 + fmodf(speed_m_s, 10) * 180);
        dials.engine_on = true;
        dials.controls.throttle = pose->flags & CHICANE_CAR_BRAKING ? 0 : CHICANE_FULL_PEDAL;
    }
    float firing_hz = (float)dials.rpm / 60 * firings_per_turn[chicane_race_car_kind(race, car)];
    float yaw = (float)frame->yaw * TURN / 65536;
    return (sound_engine){.pitch_hz =
                              firing_hz * SOUND_M_S / fmaxf(SOUND_M_S + leaving_m_s, SOUND_M_S / 2),
                          .level = dials.engine_on && range_m < EARSHOT_M ? 12 / (12 + range_m) : 0,
                          .load = (float)dials.controls.throttle / CHICANE_FULL_PEDAL,
                          .pan = 0.7F * (x * cosf(yaw) - z * sinf(yaw)) / range_m};
}

static sound_mix hear(chicane_race *race, int car, const chicane_frame *frame)
{
    sound_mix mix = {0};
    chicane_pose own, pose;
    if (!race || !chicane_race_pose(race, car, &own))
        return mix;
    float range_m = hypotf(metres(own.position_m_q16.x - frame->eye_m_q16.x),
                           metres(own.position_m_q16.z - frame->eye_m_q16.z));
    bool aboard = range_m < 20 && frame->focal_q12 < 4500;
    chicane_vec3 ear = aboard ? own.velocity_m_s_q16 : (chicane_vec3){0, 0, 0};
    mix.engines[0] = hear_engine(race, car, &own, frame, ear);
    for (int other = 0; other < CHICANE_MAX_CARS; other++) {
        if (other == car || !chicane_race_pose(race, other, &pose))
            continue;
        /* Each voice keeps to its own seats, so that two cars do not swap voices as they pass. */
        sound_engine heard = hear_engine(race, other, &pose, frame, ear);
        sound_engine *voice = &mix.engines[1 + other % (SOUND_ENGINES - 1)];
        heard.level *= 0.45F;
        if (heard.level > voice->level)
            *voice = heard;
    }
    chicane_dials dials;
    bool kerb = chicane_race_dials(race, car, &dials) && dials.surface == CHICANE_KERB;
    bool grass = own.flags & CHICANE_CAR_OFF_ROAD;
    float speed_m_s = metres(own.speed_m_s_q16);
    float moving = fminf(speed_m_s / 15, 1) * 18 / (12 + fmaxf(range_m, 6));
    mix.squeal = own.flags & CHICANE_CAR_SKIDDING && !grass ? moving : 0;
    mix.rumble = kerb || grass ? moving : 0;
    mix.rumble_hz = kerb ? speed_m_s : 9;
    mix.wind = aboard ? speed_m_s * speed_m_s / 3600 : 0;
    return mix;
}

void sound_follow(sound *self, chicane_race *race, int car, const chicane_frame *frame,
                  float volume)
{
    sound_mix mix = hear(race, car, frame);
    SDL_LockAudioDevice(self->device);
    self->wanted = mix;
    self->volume = volume;
    SDL_UnlockAudioDevice(self->device);
}

void sound_event(sound *self, const chicane_event *event)
{
    SDL_LockAudioDevice(self->device);
    if (event->type == CHICANE_EVENT_CONTACT) {
        self->knock = fmaxf(self->knock, 0.3F + (float)event->code / 365);
    } else if (event->type == CHICANE_EVENT_LIGHTS) {
        self->beep_hz = event->code ? 440 : 880;
        self->beep_s = event->code ? 0.18F : 0.6F;
    }
    SDL_UnlockAudioDevice(self->device);
}
