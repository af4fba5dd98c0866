#include "tests/unit/pilot/contest.h"

enum { GRID_TICKS = 30, SLOWEST_M_S = 5 };

void contest_begin(contest *self, outing *on, const contest_entry *entry)
{
    const track_road *road = &on->course->road;
    *self = (contest){.on = on, .crews_call = true};
    field_init(&on->field, road, true);
    on->laps = on->valid_laps = on->contacts = on->resets = 0;
    timekeeper_init(&self->keeper, &(session_rules){.kind = SESSION_RACE,
                                                    .edition = CLASSIFY_EDITION,
                                                    .laps = entry->laps,
                                                    .duration_s = entry->duration_s,
                                                    .penalty_ms = {[OFFENCE_JUMP_START] = 5000}});
    for (uint32_t seat = 0; seat < entry->cars; seat++) {
        racer car;
        car_setup setup = CAR_DEFAULT_SETUP;
        setup.kind = (uint8_t)car_kind_in_turn(entry->kinds, seat);
        timekeeper_seat(&self->keeper, seat, seat + 1);
        racer_init_on_grid(&car, road, seat, setup, entry->seed, GRID_TICKS, false);
        crew_outlook outlook = crew_outlook_of(&self->keeper, seat);
        crew_prepare(&car, road, entry->rules, seat, &outlook, entry->start);
        field_place(&on->field, seat, seat + 1, &car);
        pilot_init(&on->pilots[seat], entry->skill, entry->seed * FIELD_SEATS + seat);
    }
}

void contest_drive(contest *self)
{
    outing *on = self->on;
    FOR_EACH_SEAT (seat, on->field.present)
        self->controls[seat] = pilot_drive_in_field(&on->pilots[seat], &on->line, &on->field, seat);
    if (self->crews_call)
        crew_call_field(&self->radio, &on->field, &self->keeper, UINT32_MAX, self->tick);
    radio_tell(&self->radio, &on->field, self->tick, self->controls);
}

void contest_advance(contest *self)
{
    race_field *field = &self->on->field;
    timekeeper_news news;
    field_step(field, self->controls);
    outing_count(self->on);
    timekeeper_watch(&self->keeper, field, (int32_t)self->tick++ - GRID_TICKS, &news);
    FOR_EACH_SEAT (seat, field->present & ~self->keeper.running)
        field_remove(field, seat);
}

bool contest_step(contest *self)
{
    contest_drive(self);
    contest_advance(self);
    uint32_t race_m =
        self->keeper.sheet.rules.laps * (uint32_t)(self->on->course->road.length_m_q16 >> 16);
    uint32_t longest_s = race_m / SLOWEST_M_S + self->keeper.sheet.rules.duration_s * 3;
    return self->keeper.running && self->tick < longest_s * TICKS_PER_SECOND;
}

uint32_t contest_total_ms(const contest *self, uint32_t seat)
{
    return self->keeper.sheet.places[seat].total_ms;
}

bool contest_all_stop_together(test_course *made)
{
    const pit_order order = {PIT_STOP, TYRES_HARD, 1, 100};
    outing *on = outing_on(made);
    contest race;
    contest_begin(&race, on,
                  &(contest_entry){.rules = {1, 1, 1, 1, 1},
                                   .cars = FIELD_SEATS,
                                   .laps = 4,
                                   .kinds = (1U << CAR_KINDS) - 1,
                                   .skill = 80});
    race.crews_call = false;
    bool is_well = true;
    while (contest_step(&race))
        FOR_EACH_SEAT (seat, on->field.present) {
            const racer *car = &on->field.racers[seat];
            if (car->pit.stops == 0 && !racer_is_in_pit_lane(car))
                race.radio.orders[seat] = pit_order_word(order);
            is_well &= car->pit.phase < PIT_STOPPED || !on->field.touching[seat];
        }
    FOR_EACH_SEAT (seat, UINT32_MAX)
        is_well &= race.keeper.sheet.raced[seat].status == CLASSIFY_FINISHED &&
                   race.keeper.cars[seat].stint.stops == 1 &&
                   race.keeper.cars[seat].pitted_on_lap == 1;
    outing_free(on);
    return is_well;
}
