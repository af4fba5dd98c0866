#include "common/race/condition.h"

#include "common/car/engine.h"
#include "common/car/rotation.h"

#define TANK_M 150000
#define CLIFF_LOSS_Q12 820 /* More, from the cliff to the end. */
#define ROLLING_EFFORT_Q8 170
#define SLIDING_EFFORT_Q8 384 /* For each axle. */
#define FULL_TANK_WEIGHT_Q12 330
#define TOW_DRAG_Q8 9 /* For each step of the tow. */
#define TOW_DOWNFORCE_Q8 2
#define BROKEN_DOWNFORCE_Q8 128
#define BROKEN_POWER_Q12 160 /* Bent bodywork drags. */
#define WRECKING_M_S 16      /* A blow this far above the harmless one destroys a wing. */

#define JACK_TICKS (2 * TICKS_PER_SECOND)
#define TYRE_TICKS (2 * TICKS_PER_SECOND)
#define TANK_TICKS (10 * TICKS_PER_SECOND)
#define WING_TICKS (6 * TICKS_PER_SECOND)

const tyre_spec tyre_specs[] = {[TYRES_NONE] = {"", 0, 1},
                                [TYRES_SOFT] = {"soft", 205, 60000},
                                [TYRES_MEDIUM] = {"medium", 90, 110000},
                                [TYRES_HARD] = {"hard", 0, 170000}};

static int32_t share_of(int32_t amount, int32_t part)
{
    return fixed_mul(amount, part, 24);
}

int32_t condition_tank_m(race_rules rules)
{
    return TANK_M / rules.fuel;
}

int32_t condition_range_m(const car_condition *self)
{
    return share_of(condition_tank_m(rules_of_word(self->rules)), self->fuel);
}

/* A vector's length to within 7%, without a square root. */
static int32_t rough_length(int32_t x, int32_t z)
{
    x = fixed_abs(x);
    z = fixed_abs(z);
    return (fixed_max(x, z) + fixed_min(x, z) * 3 / 8) / 32 * 31;
}

static int32_t tyre_effort_q8(const car_state *car)
{
    int32_t load_m_s2 =
        fixed_min(rough_length(car->accel_x_m_s2_q8, car->accel_z_m_s2_q8) >> 8, 40);
    int32_t sliding = (car->skid_ticks[CAR_FRONT] > 0) + (car->skid_ticks[CAR_REAR] > 0);
    return ROLLING_EFFORT_Q8 + load_m_s2 * load_m_s2 * 3 / 4 + sliding * SLIDING_EFFORT_Q8;
}

/* How much of something that lasts `life_m` is used up. */
static int32_t used_in(int32_t gone_m_q8, int32_t effort_q8, int32_t rate, int32_t life_m)
{
    return fixed_mul(gone_m_q8 * effort_q8, rate * (CONDITION_WHOLE * 16 / life_m), 20);
}

void condition_run(car_condition *self, const car_state *car, const car_controls *controls)
{
    race_rules rules = rules_of_word(self->rules);
    int32_t gone_m_q8 =
        rough_length(car->velocity_x_m_s_q16, car->velocity_z_m_s_q16) / (TICKS_PER_SECOND << 8);
    self->tow = rules.slipstream ? controls->radio & TOW_STRONGEST : 0;
    if (self->tyres != TYRES_NONE) {
        int32_t worn = used_in(gone_m_q8, tyre_effort_q8(car), rules.tyre_wear,
                               tyre_specs[self->tyres].life_m);
        self->wear = fixed_min(self->wear + worn, CONDITION_WHOLE);
        self->tyre_m_q8 = fixed_min(self->tyre_m_q8 + gone_m_q8, CONDITION_MAX_M_Q8);
    }
    int32_t thirst_q8 = 128 + (engine_wants_power(controls) ? controls->throttle / 2 : 0);
    self->fuel = fixed_max(self->fuel - used_in(gone_m_q8, thirst_q8, rules.fuel, TANK_M), 0);
}

void condition_take_hit(car_condition *self, const car_state *car, const contact_push *push)
{
    if (!rules_of_word(self->rules).damage)
        return;
    const int32_t most_m_s_q16 = CONDITION_HARMLESS_M_S_Q16 + WRECKING_M_S * FIXED_ONE_Q16;
    car_vector blow = {fixed_clamp(push->velocity_x_m_s_q16, -most_m_s_q16, most_m_s_q16),
                       fixed_clamp(push->velocity_z_m_s_q16, -most_m_s_q16, most_m_s_q16)};
    int32_t excess_m_s_q16 =
        fixed_max(fixed_length(blow.x, blow.z) - CONDITION_HARMLESS_M_S_Q16, 0);
    bool from_behind = rotation_to_car(rotation_of(car_yaw(car)), blow).z > 0;
    int32_t *damage = &self->damage[from_behind ? CAR_REAR : CAR_FRONT];
    *damage = fixed_min(*damage + excess_m_s_q16 * (256 / WRECKING_M_S), CONDITION_WHOLE);
}

/* Tyres and fuel are done together, and repairs after them. */
int32_t condition_service(car_condition *self, pit_order order)
{
    race_rules rules = rules_of_word(self->rules);
    int32_t ticks = 0;
    if (rules.tyre_wear && order.tyres != TYRES_NONE) {
        self->tyres = order.tyres;
        self->wear = self->tyre_m_q8 = 0;
        ticks = TYRE_TICKS;
    }
    int32_t filled = order.fuel_percent * CONDITION_WHOLE / 100;
    if (rules.fuel && filled > self->fuel) {
        ticks = fixed_max(ticks, share_of(TANK_TICKS, filled - self->fuel));
        self->fuel = filled;
    }
    if (order.repair) {
        ticks += share_of(WING_TICKS, self->damage[CAR_FRONT] + self->damage[CAR_REAR]);
        self->damage[CAR_FRONT] = self->damage[CAR_REAR] = 0;
    }
    return JACK_TICKS + ticks;
}

static int32_t tyre_grip_q12(const car_condition *self)
{
    int32_t past_cliff = fixed_max(self->wear - CONDITION_CLIFF, 0);
    return tyre_specs[self->tyres].grip_q12 - share_of(TYRE_FADE_Q12, self->wear) -
           share_of(CLIFF_LOSS_Q12 * 10 / 3, past_cliff);
}

/* The model's car always has unit mass. So the weight of fuel is modelled by weakening the forces
 * that would not grow with the mass. */
car_setup condition_trimmed(const car_condition *self, car_setup setup)
{
    int32_t weight_q12 = share_of(FULL_TANK_WEIGHT_Q12, self->fuel);
    setup.grip_q12 = (int16_t)(tyre_grip_q12(self) - weight_q12 / 4);
    setup.power_loss_q12 =
        (uint16_t)(weight_q12 +
                   share_of(BROKEN_POWER_Q12, self->damage[CAR_FRONT] + self->damage[CAR_REAR]));
    setup.drag_loss_q8 = (uint8_t)(weight_q12 / 16 + self->tow * TOW_DRAG_Q8);
    for (int axle = CAR_FRONT; axle <= CAR_REAR; axle++)
        setup.downforce_loss_q8[axle] =
            (uint8_t)(weight_q12 / 16 + self->tow * TOW_DOWNFORCE_Q8 +
                      share_of(BROKEN_DOWNFORCE_Q8, self->damage[axle]));
    return setup;
}
