/* Distances here are whole metres. */
#include "common/pilot/crew.h"

#define DECIDING_M 400
#define DECIDING_TICKS 32
#define ENDLESS_M 2000000
#define FASTEST_M_S 70
#define STOP_COSTS_M 1100 /* What a rival drives meanwhile. */
#define GRIP_FOR_PACE 4   /* This many hundredths of grip are worth one of lap time. */
#define USABLE_PERCENT 72
#define WORN_OUT_PERCENT 82
#define BAD_DAMAGE (CONDITION_WHOLE / 2)
#define FUEL_MARGIN_M 300

static int32_t lap_m(const track_road *road)
{
    return (road->length_m_q16 >> 16) + 1;
}

static int32_t to_entry_m(const racer *car, const track_road *road)
{
    return road_advance(road, road->pit.entry_m_q16, -car->place.distance_m_q16) >> 16;
}

crew_outlook crew_outlook_of(const timekeeper *keeper, uint32_t seat)
{
    const classify_sheet *sheet = &keeper->sheet;
    if (sheet->rules.kind != SESSION_RACE)
        return (crew_outlook){0};
    int32_t laps = (int32_t)(sheet->rules.laps - sheet->places[seat].laps_down);
    return (crew_outlook){
        .is_race = true,
        .laps = keeper->flag_is_out ? sheet->raced[seat].laps + 1 : (uint32_t)fixed_max(laps, 0),
        .remaining_s = (int32_t)sheet->rules.duration_s - keeper->ticks / TICKS_PER_SECOND,
        .last_lap_ms = keeper->cars[seat].last_lap_ms,
        .drive_throughs = keeper->cars[seat].stint.drive_throughs_owed};
}

static int32_t to_go_m(const racer *car, const track_road *road, const crew_outlook *outlook)
{
    if (!outlook->is_race)
        return ENDLESS_M;
    int64_t left_m = (int64_t)outlook->laps * lap_m(road) - (racer_distance_m_q16(car, road) >> 16);
    if (!outlook->laps) {
        int32_t pace_m_s = outlook->last_lap_ms
                               ? lap_m(road) * 1000 / fixed_saturate(outlook->last_lap_ms) + 2
                               : FASTEST_M_S;
        left_m = (int64_t)fixed_max(outlook->remaining_s, 0) * pace_m_s + lap_m(road) * 2 -
                 (outlook->remaining_s > 0 ? lap_m(road) / 2 : car->place.distance_m_q16 >> 16);
    }
    return fixed_clamp(fixed_saturate(left_m), 0, ENDLESS_M);
}

static int32_t stops_owed(const racer *car, const crew_outlook *outlook)
{
    return outlook->is_race ? fixed_max(racer_rules(car).pit_stops - car->pit.stops, 0) : 0;
}

/* How far a new set would last. Once the present set is a little worn, its rate of wear is used,
 * since that shows how hard this road and this driver are on tyres. */
static int32_t tyre_life_m(const racer *car, int32_t compound)
{
    const car_condition *now = &car->condition;
    int32_t life_m = tyre_specs[compound].life_m;
    if (now->wear < CONDITION_WHOLE / 32 || now->wear == CONDITION_WHOLE)
        return life_m / fixed_max(racer_rules(car).tyre_wear, 1);
    int32_t shown_m = fixed_mul_div(now->tyre_m_q8 >> 8, CONDITION_WHOLE, now->wear);
    return fixed_clamp(fixed_mul_div(shown_m, life_m, tyre_specs[now->tyres].life_m), 100,
                       life_m * 4);
}

static int32_t stints_of(int32_t distance_m, int32_t longest_m)
{
    return (distance_m - 1) / fixed_max(longest_m, 1) + 1;
}

/* The compound and the number of even stints that lose least over the distance. */
static pit_order plan(const racer *car, const track_road *road, int32_t distance_m, int32_t stints)
{
    race_rules rules = racer_rules(car);
    pit_order order = {.call = PIT_STOP, .repair = rules.damage};
    stints = fixed_max(stints, rules.fuel ? stints_of(distance_m, condition_tank_m(rules)) : 1);
    int32_t least_m = INT32_MAX, chosen = stints;
    for (int32_t compound = TYRES_SOFT; rules.tyre_wear && compound <= TYRES_HARD; compound++) {
        int32_t life_m = tyre_life_m(car, compound);
        int32_t count = fixed_max(stints, stints_of(distance_m, life_m * USABLE_PERCENT / 100));
        int32_t mean_grip_q12 = tyre_specs[compound].grip_q12 -
                                fixed_mul_div(TYRE_FADE_Q12 / 2, distance_m / count, life_m);
        int32_t lost_m =
            count * STOP_COSTS_M - fixed_mul(distance_m / GRIP_FOR_PACE, mean_grip_q12, 12);
        if (lost_m < least_m) {
            least_m = lost_m;
            chosen = count;
            order.tyres = (uint8_t)compound;
        }
    }
    if (rules.fuel) {
        /* A stint ends only at the entry, which may be up to a lap further. */
        int32_t stint_m = distance_m / chosen + (chosen > 1 ? lap_m(road) : 0) + FUEL_MARGIN_M;
        order.fuel_percent = (uint8_t)fixed_min(stint_m * 100 / condition_tank_m(rules) + 1, 100);
    }
    return order;
}

void crew_prepare(racer *car, const track_road *road, race_rules rules, uint32_t box,
                  const crew_outlook *outlook, pit_order wanted)
{
    car->condition.rules = rules_word(rules);
    if (!car->condition.rules)
        return;
    car->pit.box = (int32_t)(box % PIT_BOXES);
    pit_order order = {.tyres = TYRES_MEDIUM, .fuel_percent = 100};
    if (outlook->is_race)
        order = plan(car, road, to_go_m(car, road, outlook), rules.pit_stops + 1);
    order.tyres = wanted.tyres ? wanted.tyres : order.tyres;
    order.fuel_percent = wanted.fuel_percent ? wanted.fuel_percent : order.fuel_percent;
    condition_service(&car->condition, order);
    car->car.setup = condition_trimmed(&car->condition, car->car.setup);
}

pit_order crew_advice(const racer *car, const track_road *road, const crew_outlook *outlook)
{
    return plan(car, road, fixed_max(to_go_m(car, road, outlook) - to_entry_m(car, road), 1),
                stops_owed(car, outlook));
}

bool crew_is_deciding(const racer *car, const track_road *road, uint32_t tick)
{
    return tick % DECIDING_TICKS == 0 && rules_open_the_pits(racer_rules(car)) &&
           !racer_is_in_pit_lane(car) && car->start_ticks == 0 &&
           to_entry_m(car, road) < DECIDING_M;
}

/* A safe lower bound on the distance left. The flag may fall early for this car: a faster class
 * laps a quarter quicker, the leader drives on during its stops, and it may be nearly a lap down.
 * For a race by time, to_go_m also adds a spare lap for the fuel. */
static int32_t surely_left_m(const track_road *road, const crew_outlook *outlook, int32_t left_m,
                             int32_t stops_first)
{
    return left_m / 4 * 3 - stops_first * STOP_COSTS_M - (outlook->laps ? 1 : 2) * lap_m(road);
}

/* Required stops are spread evenly, and none is left until it is too late. */
static bool required_stop_is_due(const racer *car, const track_road *road,
                                 const crew_outlook *outlook, int32_t after_entry_m)
{
    int32_t owed = stops_owed(car, outlook);
    int32_t after_exit_m = after_entry_m - (road->pit.length_m_q16 >> 16);
    if (owed == 0 || after_exit_m < 0)
        return false;
    int64_t stint_m = (racer_distance_m_q16(car, road) >> 16) -
                      (int64_t)car->pit.stint_from_lap * lap_m(road) + to_entry_m(car, road);
    return surely_left_m(road, outlook, after_exit_m, owed - 1) < owed * lap_m(road) ||
           stint_m + lap_m(road) / 2 >= after_entry_m / owed;
}

pit_order crew_call(const racer *car, const track_road *road, const crew_outlook *outlook)
{
    const car_condition *now = &car->condition;
    int32_t left_m = to_go_m(car, road, outlook), entry_m = to_entry_m(car, road);
    int32_t after_entry_m = left_m - entry_m;
    if (after_entry_m < road->pit.length_m_q16 >> 16)
        return (pit_order){0};
    int32_t next_chance_m = fixed_min(left_m, entry_m + lap_m(road));
    bool runs_dry = racer_rules(car).fuel && condition_range_m(now) < next_chance_m;
    if (outlook->drive_throughs && !runs_dry)
        return (pit_order){.call = PIT_DRIVE_THROUGH};
    bool wears_out = now->tyres != TYRES_NONE && after_entry_m > lap_m(road) * 3 / 2 &&
                     (now->wear >> 8) * 100 / (CONDITION_WHOLE >> 8) +
                             next_chance_m * 100 / tyre_life_m(car, now->tyres) >
                         WORN_OUT_PERCENT;
    bool is_broken = now->damage[CAR_FRONT] + now->damage[CAR_REAR] > BAD_DAMAGE &&
                     after_entry_m > 10 * STOP_COSTS_M;
    if (runs_dry || wears_out || is_broken ||
        required_stop_is_due(car, road, outlook, after_entry_m))
        return crew_advice(car, road, outlook);
    return (pit_order){0};
}

void crew_call_field(race_radio *radio, const race_field *field, const timekeeper *keeper,
                     uint32_t seats, uint32_t tick)
{
    FOR_EACH_SEAT (seat, tick % DECIDING_TICKS ? 0 : seats & field->present) {
        const racer *car = &field->racers[seat];
        if (radio->orders[seat] || !crew_is_deciding(car, field->road, tick))
            continue;
        crew_outlook outlook = crew_outlook_of(keeper, seat);
        radio->orders[seat] = pit_order_word(crew_call(car, field->road, &outlook));
    }
}
