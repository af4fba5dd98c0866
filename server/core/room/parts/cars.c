#include "server/core/room/parts/cars.h"

#include "common/math/random.h"

void cars_clear(room_cars *cars, const named_track *track, const settings_room *rules)
{
    cars->track = track;
    cars->set_aside = cars->arriving = cars->to_reset = 0;
    field_init(&cars->field, &track->road, rules->contact);
    cars->rules = rules->strategy;
    cars->kinds = rules->kinds;
    cars->radio = (race_radio){0};
}

bool cars_run_under(const room_cars *cars, const settings_room *rules)
{
    return cars->field.contact == rules->contact && cars->kinds == rules->kinds &&
           rules_word(cars->rules) == rules_word(rules->strategy);
}

void cars_remove(room_cars *cars, uint32_t seat)
{
    field_remove(&cars->field, seat);
    cars->connections[seat] = NULL;
    cars->controls[seat] = (car_controls){0};
    cars->arriving &= ~SEAT_BIT(seat);
}

static car_setup wings_of(const roster_seat *held)
{
    car_setup setup = held->member ? held->member->wings : CAR_DEFAULT_SETUP;
    setup.kind = (uint8_t)held->kind;
    return setup;
}

static void put_down(room_cars *cars, uint32_t seat, const roster_seat *held, uint32_t entrant,
                     racer *placed)
{
    crew_outlook outlook = crew_outlook_of(cars->keeper, seat);
    crew_prepare(placed, cars->field.road, cars->rules, seat, &outlook,
                 held->member ? held->member->start : (pit_order){0});
    cars->radio.orders[seat] = 0;
    field_place(&cars->field, seat, entrant, placed);
    cars->set_aside &= ~SEAT_BIT(seat);
    cars->arriving &= ~SEAT_BIT(seat);
    if (held->driver.is_bot)
        pilot_init(&cars->pilots[seat], held->skill, random_next(&cars->random));
}

void cars_put_on_run_up(room_cars *cars, uint32_t seat, const roster_seat *held, bool into_traffic)
{
    racer placed;
    bool contact = cars->field.contact;
    racer_init_for_run_up(&placed, cars->field.road, contact ? seat : 0, wings_of(held),
                          random_next(&cars->random));
    put_down(cars, seat, held, seat, &placed);
    if (contact && into_traffic) {
        field_set_intangible(&cars->field, seat, true);
        cars->arriving |= SEAT_BIT(seat);
    }
}

void cars_put_on_grid(room_cars *cars, uint32_t seat, const roster_seat *held, int32_t start_ticks)
{
    racer placed;
    racer_init_on_grid(&placed, cars->field.road, held->grid - 1, wings_of(held),
                       random_next(&cars->random), start_ticks, true);
    put_down(cars, seat, held, held->grid, &placed);
}

void cars_release(room_cars *cars)
{
    race_field *field = &cars->field;
    FOR_EACH_SEAT (seat, field->present) {
        racer released = field->racers[seat];
        released.flags &= ~(uint32_t)RACER_HELD;
        field_place(field, seat, field->entrants[seat], &released);
    }
}

bool cars_bring_back(room_cars *cars, uint32_t seat)
{
    race_field *field = &cars->field;
    racer stopped = field->racers[seat];
    if (stopped.start_ticks > 0)
        return false;
    /* It goes back exactly as it was, so that the lap's proof holds. The lap's clock stood still
     * meanwhile, so a reset makes the lap invalid as it stops the car. */
    field_place(field, seat, field->entrants[seat], &stopped);
    cars->to_reset |= SEAT_BIT(seat);
    field_set_intangible(field, seat, true);
    field_set_intangible(field, seat, false);
    return true;
}

void cars_set_aside(room_cars *cars, uint32_t seat, bool aside)
{
    cars->arriving &= ~SEAT_BIT(seat);
    cars->set_aside = (cars->set_aside & ~SEAT_BIT(seat)) | (uint32_t)aside << seat;
    if (cars->field.present & SEAT_BIT(seat))
        field_set_intangible(&cars->field, seat, aside);
}

void cars_start_lap(room_cars *cars, uint32_t seat)
{
    if (cars->arriving & SEAT_BIT(seat))
        cars_set_aside(cars, seat, false);
}

uint32_t cars_gather_controls(room_cars *cars, const league_shared *shared, uint32_t bots)
{
    const league_link *link = &shared->link;
    uint32_t overridden = cars->to_reset;
    FOR_EACH_SEAT (seat, cars->field.present & ~bots) {
        car_controls *controls = &cars->controls[seat];
        void *connection = cars->connections[seat];
        if (connection && link->control(link->context, connection, cars->tick, controls)) {
            controls->flags &= CONTROL_DRIVER_FLAGS;
        } else {
            *controls = (car_controls){.gear = controls->gear, .flags = CONTROL_ABSENT};
            overridden |= SEAT_BIT(seat);
        }
    }
    FOR_EACH_SEAT (seat, cars->to_reset)
        cars->controls[seat].flags |= CONTROL_RESET;
    cars->to_reset = 0;
    FOR_EACH_SEAT (seat, cars->field.present & bots)
        cars->controls[seat] =
            pilot_drive_in_field(&cars->pilots[seat], &cars->track->line, &cars->field, seat);
    if (rules_word(cars->rules)) {
        crew_call_field(&cars->radio, &cars->field, cars->keeper, bots, cars->tick);
        radio_tell(&cars->radio, &cars->field, cars->tick, cars->controls);
    }
    return overridden;
}

void cars_step(room_cars *cars, uint32_t bots)
{
    race_field *field = &cars->field;
    field_step(field, cars->controls);
    FOR_EACH_SEAT (seat, field->contact ? field->present & ~bots : 0)
        shove_watch(&cars->shoves[seat], &field->racers[seat], &field->inputs[seat],
                    &field->reports[seat]);
}
