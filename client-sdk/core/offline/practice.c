#include "client-sdk/core/memory.h"
#include "client-sdk/core/offline/offline.h"
#include "client-sdk/core/words.h"
#include "common/math/random.h"
#include "common/track/shipped.h"

#include <chicane/pilot.h>
#include <chicane/practice.h>
#include <string.h>

#define GRID_TICKS (5 * TICKS_PER_SECOND)
#define LIGHTS_TICKS (CHICANE_START_LIGHTS * RACE_LIGHT_TICKS + TICKS_PER_SECOND / 2)
#define SKILL_SPREAD 20 /* From the best rival to the worst. */
#define OWN_CAR 0

struct chicane_practice {
    offline view;
    race_field field;
    timekeeper keeper;
    pilot pilots[FIELD_SEATS];
    race_radio radio;
    uint32_t random;
};

bool chicane_builtin_course(unsigned index, chicane_course *out)
{
    if (index >= SHIPPED_COURSES)
        return false;
    const shipped_course *shipped = &shipped_courses[index];
    *out = (chicane_course){shipped->name, shipped->wire, shipped->wire_bytes};
    return true;
}

size_t chicane_practice_bytes(uint32_t max_course_m)
{
    return memory_rounded(sizeof(chicane_practice)) + chicane_track_bytes(max_course_m);
}

static car_controls drive_own_pilot(chicane_race *race, pilot *driver, const pilot_line *line)
{
    return pilot_drive_in_field(driver, line, &((chicane_practice *)race)->field, OWN_CAR);
}

static const race_source practice_source = {offline_pose, offline_racer, drive_own_pilot, NULL};

static void place_car(chicane_practice *self, unsigned car, car_setup setup)
{
    const track_road *road = self->field.road;
    uint32_t slot = self->keeper.sheet.raced[car].grid - 1, seed = random_next(&self->random);
    chicane_race *race = &self->view.race;
    racer placed;
    setup.kind = (uint8_t)car_kind_among(race->schedule.kinds, setup.kind);
    if (race->schedule.kind == CHICANE_RACE)
        racer_init_on_grid(&placed, road, slot, setup, seed, GRID_TICKS, true);
    else
        racer_init_for_run_up(&placed, road, slot, setup, seed);
    crew_outlook outlook = crew_outlook_of(&self->keeper, car);
    crew_prepare(&placed, road, race->schedule.rules, car, &outlook,
                 car == OWN_CAR ? race->start : (pit_order){0});
    field_place(&self->field, car, car, &placed);
    race->stints[car] = (car_stint){.kind = setup.kind, .tyres = (uint32_t)placed.condition.tyres};
}

static void add_rival(chicane_practice *self, unsigned car, const chicane_practice_config *config)
{
    char name[] = "car 00";
    char *digit = &name[sizeof "car"];
    if (car + 1 >= 10)
        *digit++ = (char)('0' + (car + 1) / 10);
    *digit++ = (char)('0' + (car + 1) % 10);
    *digit = '\0';
    race_seat(&self->view.race, car, name);
    self->view.race.standings[car].autopilot = true;
    timekeeper_seat(&self->keeper, car, car);
    int32_t skill = config->skill - (int32_t)((car - 1) * SKILL_SPREAD / config->rivals);
    pilot_init(&self->pilots[car], (unsigned)fixed_max(skill, 0), random_next(&self->random));
    place_car(self, car, CAR_DEFAULT_SETUP);
}

static void set_up(chicane_practice *self, const chicane_practice_config *config,
                   chicane_track *track)
{
    chicane_race *race = &self->view.race;
    race_init(race, &practice_source);
    race->own_car = OWN_CAR;
    race->offline = true;
    race->setup = CAR_WINGS(config->front_wing, config->rear_wing);
    race->schedule = (race_schedule){.room = "practice",
                                     .kind = config->laps ? CHICANE_RACE : CHICANE_PRACTICE,
                                     .phase = CHICANE_PHASE_RUNNING,
                                     .contact = config->contact,
                                     .laps = config->laps,
                                     .lights_tick = GRID_TICKS + 1 - LIGHTS_TICKS,
                                     .start_tick = config->laps ? GRID_TICKS + 1 : 1};
    WORDS_COPY(race->schedule.track, config->course.name);
    race_set_track(race, track);
    events_say(&race->events, CHICANE_EVENT_SESSION, 0, NULL);

    self->random = config->seed;
    self->view.field = &self->field;
    timekeeper_init(&self->keeper,
                    &(session_rules){.kind = config->laps ? SESSION_RACE : SESSION_PRACTICE,
                                     .edition = CLASSIFY_EDITION,
                                     .laps = config->laps});
    field_init(&self->field, &track->road, config->contact);
    for (unsigned car = 1; car <= config->rivals; car++)
        add_rival(self, car, config);
    race_seat(race, OWN_CAR, config->name && config->name[0] ? config->name : "you");
    timekeeper_seat(&self->keeper, OWN_CAR, config->rivals + 1U);
    place_car(self, OWN_CAR, race->setup);
    if (config->rivals > 0)
        track_line(track);
}

chicane_status chicane_practice_init(void *memory, size_t memory_bytes,
                                     const chicane_practice_config *config,
                                     chicane_practice **practice)
{
    if (config->rivals >= CHICANE_MAX_CARS || config->skill > CHICANE_MAX_SKILL ||
        config->front_wing > CHICANE_MAX_WING || config->rear_wing > CHICANE_MAX_WING)
        return CHICANE_ERR_ARGUMENT;
    size_t own_bytes = memory_rounded(sizeof(chicane_practice));
    if (!memory_suits(memory, memory_bytes, own_bytes))
        return CHICANE_ERR_MEMORY;
    chicane_track *track;
    chicane_status status =
        chicane_track_init((uint8_t *)memory + own_bytes, memory_bytes - own_bytes,
                           config->course.bytes, config->course.byte_count, &track);
    if (status != CHICANE_OK)
        return status;
    *practice = memset(memory, 0, sizeof(chicane_practice));
    set_up(*practice, config, track);
    return CHICANE_OK;
}

chicane_status chicane_practice_set_rules(chicane_practice *practice, const chicane_rules *rules)
{
    chicane_race *race = &practice->view.race;
    if (rules->cars >> CAR_KINDS || rules->tyre_wear > RULES_MAX_RATE ||
        rules->fuel > RULES_MAX_RATE || rules->pit_stops > RULES_MAX_STOPS)
        return CHICANE_ERR_ARGUMENT;
    race_rules wanted = {rules->slipstream, rules->damage, rules->tyre_wear, rules->fuel,
                         rules->pit_stops};
    if (race->tick > 0 || (rules_open_the_pits(wanted) && race->track->road.pit.length_m_q16 == 0))
        return CHICANE_ERR_STATE;
    race->schedule.rules = wanted;
    race->schedule.kinds = rules->cars;
    const uint32_t rivals = race->order_count - 1, classes = field_count_seats(rules->cars);
    for (unsigned car = 1; car <= rivals; car++) {
        car_setup setup = CAR_DEFAULT_SETUP;
        setup.kind = (uint8_t)car_kind_in_turn(rules->cars, (car - 1) * classes / rivals);
        place_car(practice, car, setup);
    }
    place_car(practice, OWN_CAR, race->setup);
    return CHICANE_OK;
}

chicane_race *chicane_practice_race(chicane_practice *practice)
{
    return &practice->view.race;
}

static void report_own_car(chicane_practice *self)
{
    chicane_race *race = &self->view.race;
    const racer_report *report = &self->field.reports[OWN_CAR];
    uint32_t touching = self->field.touching[OWN_CAR];
    race_note_step(race, &self->field.racers[OWN_CAR], report);
    if (report->events & RACER_SECTOR_DONE)
        race_say_car(race, CHICANE_EVENT_SECTOR, OWN_CAR, report->sector, report->sector_ms);
    if (report->events & RACER_LAP_LOST)
        race_say_fault(race, race_fault_of(report->new_faults));
    if (report->events & (RACER_HIT_CAR | RACER_HIT_BARRIER))
        race_note_contact(race,
                          (report->events & RACER_HIT_CAR) && touching
                              ? (int)field_next_seat(&touching)
                              : CHICANE_NO_CAR,
                          report->impact_m_s_q16, 0);
}

static void keep_time(chicane_practice *self)
{
    chicane_race *race = &self->view.race;
    timekeeper *keeper = &self->keeper;
    timekeeper_news news;
    uint32_t revision = keeper->revision;
    if (!timekeeper_watch(keeper, &self->field, (int32_t)(race->tick - race->schedule.start_tick),
                          &news))
        return;
    for (uint32_t i = 0; i < news.count; i++)
        if (news.items[i].finished)
            field_set_intangible(&self->field, news.items[i].seat, true);
    offline_tell_news(&self->view, keeper, &news);
    if (!keeper->running)
        timekeeper_close(keeper, &self->field, false);
    if (keeper->revision != revision)
        offline_show_timing(&self->view, keeper, true);
    if (race->standings[OWN_CAR].status == CHICANE_FINISHED)
        race_show_flag(race, CHICANE_FLAG_CHEQUERED);
}

static void step(chicane_practice *self)
{
    chicane_race *race = &self->view.race;
    car_controls controls[FIELD_SEATS];
    controls[OWN_CAR] = race_next_controls(race);
    race->standings[OWN_CAR].autopilot = race_is_automatic(race);
    for (unsigned car = 1; car < race->order_count; car++)
        controls[car] =
            pilot_drive_in_field(&self->pilots[car], track_line(race->track), &self->field, car);
    if (rules_word(race->schedule.rules)) {
        self->radio.orders[OWN_CAR] = pit_order_word(race->pit_order);
        crew_call_field(&self->radio, &self->field, &self->keeper, ~SEAT_BIT(OWN_CAR), race->tick);
        radio_tell(&self->radio, &self->field, race->tick, controls);
    }
    field_step(&self->field, controls);
    race->tick++;
    report_own_car(self);
    keep_time(self);
}

void chicane_practice_step(chicane_practice *practice, uint32_t ticks)
{
    chicane_race *race = &practice->view.race;
    if ((race->restart_wanted || race->setup_changed) && race->schedule.kind != CHICANE_RACE)
        place_car(practice, OWN_CAR, race->setup);
    race->restart_wanted = race->setup_changed = false;
    race_watch_lights(race);
    for (; ticks > 0; ticks--) {
        step(practice);
        race_watch_lights(race);
    }
    race->lag_q8 = 0;
}

void chicane_practice_update(chicane_practice *practice, uint32_t now_us)
{
    chicane_practice_step(practice, offline_ticks_due(&practice->view, now_us, 100));
    practice->view.race.lag_q8 = offline_lag_q8(&practice->view);
}
