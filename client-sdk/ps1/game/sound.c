#include "client-sdk/ps1/game/sound.h"

#include <chicane/strategy.h>

#include "client-sdk/ps1/hardware/spu.h"

enum { ENGINE, RIVAL, SQUEAL, RUMBLE, BEEP };

/* The engine's wave is eight firings, no two alike, at two firings a revolution. */
#define FIRING_SAMPLES (8 * SPU_BLOCK_SAMPLES)
#define ENGINE_BLOCKS 64
#define PITCH_PER_1000_RPM (1000 * 2 / 60 * FIRING_SAMPLES * SPU_NORMAL_PITCH / SPU_SAMPLES_PER_S)
#define EARSHOT_M 48
#define PERCENT(percent) (SPU_FULL_VOLUME * (percent) / 100)

static int noise(unsigned index)
{
    index = (index ^ index >> 3) * 2654435761u;
    return (int)((index ^ index >> 15) * 2246822519u >> 28) - 8;
}

/* Each firing is a sharp pulse that rings in the exhaust as it dies away. */
static int engine(unsigned index)
{
    int phase = (int)(index % FIRING_SAMPLES), left = FIRING_SAMPLES - phase;
    int strength = 48 + noise(index / FIRING_SAMPLES);
    int ring = phase % 56 < 28 ? 3 : -3;
    int level = (left * 14 - FIRING_SAMPLES * 7 + ring * left) * strength / (FIRING_SAMPLES * 64) +
                noise(index / 2) / 6;
    return level < -8 ? -8 : level > 7 ? 7 : level;
}

static int tone(unsigned index)
{
    return index % SPU_BLOCK_SAMPLES < SPU_BLOCK_SAMPLES / 2 ? 5 : -5;
}

static int squeal(unsigned index)
{
    return tone(index + (unsigned)(noise(index / 112) + 8) / 3) + noise(index) / 4;
}

void sound_open(void)
{
    spu_open();
    spu_loop(ENGINE, ENGINE_BLOCKS, engine);
    spu_loop(RIVAL, ENGINE_BLOCKS, engine);
    spu_loop(SQUEAL, SPU_MAX_BLOCKS, squeal);
    spu_loop(RUMBLE, SPU_MAX_BLOCKS, noise);
    spu_loop(BEEP, 4, tone);
}

void sound_event(sound *self, const chicane_event *event)
{
    if (event->type == CHICANE_EVENT_CONTACT)
        self->knock_volume = PERCENT(30) + (int32_t)event->code * PERCENT(40) / 255;
    if (event->type == CHICANE_EVENT_LIGHTS || event->type == CHICANE_EVENT_LAP_SAVED) {
        self->beep_volume = PERCENT(30);
        self->beep_pitch = event->type == CHICANE_EVENT_LIGHTS && event->code > 0 ? 1144 : 2288;
    }
}

static void play(unsigned voice, int32_t pitch, int32_t volume)
{
    spu_play(voice, pitch, volume, volume);
}

/* A rival's revs are not sent, so they are made up from its speed: a new gear every 14 m/s. */
static int32_t pitch_at_speed(int32_t speed_m_s_q16)
{
    int32_t speed_m_s_q4 = speed_m_s_q16 >> 12;
    int32_t rpm =
        speed_m_s_q4 < 14 * 16 ? 3000 + speed_m_s_q4 * 30 : 7000 + speed_m_s_q4 % (14 * 16) * 13;
    return rpm * PITCH_PER_1000_RPM / 1000;
}

/* The touring car has fewer cylinders than the wave, and the prototype more. */
static int32_t pitch_of_car(const chicane_race *race, int car, int32_t pitch)
{
    static const uint8_t scales_q4[CHICANE_CAR_KINDS] = {16, 11, 24};
    return pitch * scales_q4[chicane_race_car_kind(race, car)] >> 4;
}

static int32_t magnitude(int32_t value)
{
    return value < 0 ? -value : value;
}

static int32_t distance_m_q8(const chicane_pose *pose, const chicane_pose *from)
{
    if (!pose)
        return INT32_MAX;
    return magnitude((pose->position_m_q16.x >> 8) - (from->position_m_q16.x >> 8)) +
           magnitude((pose->position_m_q16.z >> 8) - (from->position_m_q16.z >> 8));
}

/* One other car a frame may take the place of the one being heard. */
static void play_rival(sound *self, const chicane_race *race, const chicane_frame *frame, int car,
                       const chicane_pose *own, int quieter)
{
    const chicane_pose *heard = self->rival != car ? chicane_frame_pose(frame, self->rival) : NULL;
    int32_t away = distance_m_q8(heard, own);
    self->candidate = (self->candidate + 1) % CHICANE_MAX_CARS;
    if (self->candidate != car &&
        distance_m_q8(chicane_frame_pose(frame, self->candidate), own) < away)
        self->rival = self->candidate;
    if (!heard || away >= EARSHOT_M << 8) {
        play(RIVAL, 0, 0);
        return;
    }
    int32_t volume = PERCENT(25) * ((EARSHOT_M << 8) - away) / (EARSHOT_M << 8) >> quieter;
    int32_t right = (heard->across_m_q16 - own->across_m_q16) >> 15;
    right = right < -6 ? -6 : right > 6 ? 6 : right;
    spu_play(RIVAL, pitch_of_car(race, self->rival, pitch_at_speed(heard->speed_m_s_q16)),
             volume * (8 - right) / 8, volume * (8 + right) / 8);
}

static int32_t faded(int32_t volume, uint32_t elapsed_us)
{
    int32_t loss = (int32_t)(elapsed_us / 48);
    return volume > loss ? volume - loss : 0;
}

void sound_update(sound *self, const chicane_race *race, const chicane_frame *frame, int car,
                  bool loud, uint32_t now_us)
{
    static const chicane_pose absent;
    const chicane_pose *present = chicane_frame_pose(frame, car),
                       *pose = present ? present : &absent;
    chicane_dials dials;
    bool known = present && chicane_race_dials(race, car, &dials);
    int quieter = loud ? 0 : 2;
    if (known)
        play(ENGINE, pitch_of_car(race, car, dials.rpm * PITCH_PER_1000_RPM / 1000),
             dials.engine_on
                 ? (PERCENT(22) + dials.controls.throttle * PERCENT(18) / 255) >> quieter
                 : 0);
    else
        play(ENGINE, pitch_of_car(race, car, pitch_at_speed(pose->speed_m_s_q16)),
             present ? PERCENT(30) >> quieter : 0);
    play_rival(self, race, frame, car, pose, quieter);

    int32_t speed_m_s = loud ? pose->speed_m_s_q16 >> 16 : 0;
    bool rough = (pose->flags & CHICANE_CAR_OFF_ROAD) || (known && dials.surface != CHICANE_TARMAC);
    if (speed_m_s > 3 && !rough && (pose->flags & CHICANE_CAR_SKIDDING))
        self->squeal_volume = PERCENT(14);
    int32_t rumble = rough ? (speed_m_s < 25 ? speed_m_s : 25) * PERCENT(1) : 0;
    play(SQUEAL, 2200 + speed_m_s * 12, self->squeal_volume);
    play(RUMBLE, 120 + speed_m_s * 4, rumble > self->knock_volume ? rumble : self->knock_volume);
    play(BEEP, self->beep_pitch, self->beep_volume);

    uint32_t elapsed_us = now_us - self->updated_us;
    self->updated_us = now_us;
    self->squeal_volume = faded(self->squeal_volume, elapsed_us);
    self->knock_volume = faded(self->knock_volume, elapsed_us);
    self->beep_volume = faded(self->beep_volume, elapsed_us);
}
