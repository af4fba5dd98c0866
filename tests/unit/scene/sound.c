#include "client-sdk/pc/sound.h"
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/pilot.h>
#include <math.h>

enum { PAIRS = SOUND_RATE_HZ / 4 };

static float samples[2 * PAIRS];

/* The strength of one frequency in the next quarter second, after a change has settled. */
static double strength_at(sound *audio, double hz)
{
    double in_phase = 0, quadrature = 0;
    sound_fill(audio, samples, PAIRS);
    sound_fill(audio, samples, PAIRS);
    for (int i = 0; i < PAIRS; i++) {
        in_phase += samples[2 * i] * cos(2 * M_PI * hz * i / SOUND_RATE_HZ);
        quadrature += samples[2 * i] * sin(2 * M_PI * hz * i / SOUND_RATE_HZ);
    }
    return 2 * hypot(in_phase, quadrature) / PAIRS;
}

START_TEST(the_engine_sounds_at_its_firing_rate_and_a_knock_is_heard)
{
    test_course *track = test_course_oval(600, 80);
    outing race = outing_start(track, 0, 0);
    chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
    outing_step(&race, 400);
    chicane_frame frame = {.eye_m_q16 = outing_pose(&race).position_m_q16};
    double firing_hz = outing_dials(&race).rpm * 3 / 60.0;
    sound audio = {0};
    sound_follow(&audio, race.race, race.car, &frame, 1);
    ck_assert_double_gt(strength_at(&audio, firing_hz), 0.1);
    ck_assert_double_lt(strength_at(&audio, firing_hz * 1.09), 0.02);

    sound_follow(&audio, NULL, 0, &frame, 1);
    ck_assert_double_lt(strength_at(&audio, firing_hz), 0.001);
    sound_event(&audio, &(chicane_event){.type = CHICANE_EVENT_CONTACT, .code = 200});
    sound_fill(&audio, samples, PAIRS);
    float peak = 0;
    for (int i = 0; i < 2 * PAIRS; i++)
        peak = fmaxf(peak, fabsf(samples[i]));
    ck_assert(peak > 0.3F && peak < 1);
    outing_end(&race);
    test_course_free(track);
}
END_TEST

SUITE(sound, the_engine_sounds_at_its_firing_rate_and_a_knock_is_heard)
