/* The own car of a live race: driven ahead of the server, and driven again from the server's state
 * when the two turn out to differ. */
#ifndef CLIENT_SDK_CORE_ONLINE_PREDICTION_H
#define CLIENT_SDK_CORE_ONLINE_PREDICTION_H

#include "client-sdk/core/online/rivals.h"
#include "common/race/radio.h"

#define PREDICTION_TICKS 128
#define PREDICTION_PERIODS (PREDICTION_TICKS / RADIO_PERIOD_TICKS)

typedef struct {
    uint32_t checksum;
    car_controls controls;
    bool has_checksum; /* Only ticks that will be snapshot need one. */
} predicted_tick;

/* The last bump of a step, or of a run of them. */
typedef struct {
    bool happened;
    int car;
    int32_t impact_m_s_q16;
} predicted_contact;

typedef struct {
    bool has_car;
    uint32_t tick;          /* Of `now`. */
    uint32_t known_ticks;   /* How many, up to `tick`, have their history. */
    uint32_t snapshot_tick; /* Of any snapshot: the rest follow at even steps. */
    racer now;
    pose_error error;

    /* Once contact has been guessed at: the car as it was before, which needs no server to check.
     */
    bool guessing;
    uint32_t sure_tick;
    racer sure;

    uint32_t radio_tick; /* The last whose word is known, which then stands for later ones too. */
    uint16_t radio[PREDICTION_PERIODS];

    predicted_tick history[PREDICTION_TICKS];
} prediction;

typedef enum {
    PREDICTION_AGREES,
    PREDICTION_DIFFERS, /* And the exact state is needed. */
    PREDICTION_ADOPTED, /* A first state, or a change that left the car itself as it was. */
    PREDICTION_PLACED,  /* The room has put the car somewhere else. */
    PREDICTION_CORRECTED
} prediction_verdict;

typedef struct {
    prediction_verdict verdict;
    bool rolled_back;
    int32_t moved_m_q16;
    predicted_contact contact;
} prediction_outcome;

void prediction_clear(prediction *self);
void prediction_take_radio(prediction *self, uint32_t tick, const uint16_t words[RADIO_PERIODS]);
void prediction_step(prediction *self, const track_road *road, rivals *others,
                     car_controls controls, racer_report *report, predicted_contact *contact);
/* The server's state after `tick`. If that is not behind the prediction, it takes over as it is. */
prediction_outcome prediction_take_state(prediction *self, const track_road *road, rivals *others,
                                         uint32_t tick, const racer *state);
prediction_outcome prediction_take_checksum(prediction *self, const track_road *road,
                                            rivals *others, uint32_t tick, uint32_t short_checksum);
/* Those of the latest tick; all zeros before the first. */
car_controls prediction_last_controls(const prediction *self);

#endif
