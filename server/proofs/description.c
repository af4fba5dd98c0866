#include "server/proofs/description.h"

#include <stdio.h>
#include <string.h>

#include "server/core/base/names.h"

Chicane__Recording__Driver description_of_driver(const record_driver *driver)
{
    Chicane__Recording__Driver described = CHICANE__RECORDING__DRIVER__INIT;
    described.name = (char *)driver->name;
    described.key =
        (ProtobufCBinaryData){driver->is_bot ? 0 : RECORD_KEY_BYTES, (uint8_t *)driver->key};
    described.colour = driver->livery.colour;
    described.number = driver->livery.number;
    return described;
}

static void describe_entrant(const record_entrant *entrant, const store_verdict *verdict,
                             Chicane__Recording__Entrant *described)
{
    chicane__recording__entrant__init(described);
    described->grid = entrant->grid;
    described->status = entrant->status;
    described->car = entrant->car;
    described->laps = entrant->laps;
    described->total_us = (uint64_t)entrant->race_time_us;
    described->best_lap_ms = entrant->best_lap_ms;
    described->penalty_ms = entrant->penalty_ms;
    described->road_laps = entrant->road_laps;
    described->road_us = (uint64_t)entrant->road_us;
    described->autopilot = entrant->autopilot;
    described->set_aside = entrant->set_aside;
    described->steward_penalty_ms = verdict->penalty_ms;
    described->disqualified = verdict->disqualified;
    described->void_laps = verdict->void_laps;
    described->n_void_laps = verdict->void_count;
}

static Chicane__Recording__Result *describe_place(const classify_place *place,
                                                  Chicane__Recording__Result *described)
{
    chicane__recording__result__init(described);
    described->position = place->position;
    described->status = place->status;
    described->best_lap_ms = place->best_lap_ms;
    described->penalty_ms = place->penalty_ms;
    described->classified = place->classified;
    described->fastest_lap = place->fastest_lap;
    return described;
}

void description_of_race(const store_race *race, race_description *out)
{
    for (size_t i = 0; i < race->entrant_count; i++) {
        const store_verdict *verdict = &race->verdicts[i];
        Chicane__Recording__Entrant *entrant = out->list[i] = &out->entrants[i];
        describe_entrant(&race->entrants[i], verdict, entrant);
        out->drivers[i] = description_of_driver(&race->entrants[i].driver);
        entrant->driver = &out->drivers[i];
        if (verdict->place.position)
            entrant->result = describe_place(&verdict->place, &out->results[i]);
    }
    Chicane__Recording__Race *described = &out->race;
    chicane__recording__race__init(described);
    described->room = (char *)race->start.room.name;
    described->n_entrants = race->entrant_count;
    described->entrants = out->list;
    described->laps = race->start.laps;
    described->duration_s = race->start.duration_s;
    described->ending = race->ending;
    described->edition = race->start.edition;
    described->n_penalty_ms = OFFENCES;
    described->penalty_ms = (uint32_t *)race->start.penalty_ms;
    described->as_it_stood = race->as_it_stood;
    described->is_cut_off = race->is_cut_off;
    described->state = race->state;
}

bool description_take_driver(record_driver *driver, const Chicane__Recording__Driver *described)
{
    snprintf(driver->name, sizeof driver->name, "%s", described->name);
    driver->livery = livery_of(described->colour, described->number);
    driver->is_bot = described->key.len == 0;
    if (!driver->is_bot)
        memcpy(driver->key, described->key.data, RECORD_KEY_BYTES);
    return name_fault(driver->name) == NULL;
}

static bool take_entrant(record_entrant *entrant, store_verdict *verdict,
                         const Chicane__Recording__Entrant *described)
{
    *entrant = (record_entrant){.grid = described->grid,
                                .status = (classify_status)described->status,
                                .laps = described->laps,
                                .race_time_us = (int64_t)described->total_us,
                                .best_lap_ms = described->best_lap_ms,
                                .penalty_ms = described->penalty_ms,
                                .road_laps = described->road_laps,
                                .road_us = (int64_t)described->road_us,
                                .autopilot = described->autopilot,
                                .car = (uint8_t)car_kind_of(described->car),
                                .set_aside = described->set_aside};
    *verdict = (store_verdict){.penalty_ms = described->steward_penalty_ms,
                               .disqualified = described->disqualified,
                               .void_laps = described->void_laps,
                               .void_count = described->n_void_laps};
    const Chicane__Recording__Result *result = described->result;
    if (result)
        verdict->place = (classify_place){.position = result->position,
                                          .status = (classify_status)result->status,
                                          .best_lap_ms = result->best_lap_ms,
                                          .penalty_ms = result->penalty_ms,
                                          .classified = result->classified,
                                          .fastest_lap = result->fastest_lap};
    return description_take_driver(&entrant->driver, described->driver);
}

bool description_take_race(store_race *race, const Chicane__Recording__Race *described)
{
    /* Release 1.0 did not tell a crash from a stop. */
    bool may_have_crashed = !described->edition && described->ending == RECORD_RACE_INTERRUPTED;
    *race = (store_race){.start = {.edition = described->edition,
                                   .laps = described->laps,
                                   .duration_s = described->duration_s},
                         .ending = (record_ending)described->ending,
                         .state = !described->edition && described->ending == RECORD_RACE_ABANDONED
                                      ? STORE_ABANDONED
                                      : (store_race_state)described->state,
                         .as_it_stood = described->as_it_stood,
                         .is_cut_off = described->is_cut_off || may_have_crashed,
                         .entrant_count = described->n_entrants};
    for (size_t kind = 0; kind < described->n_penalty_ms && kind < OFFENCES; kind++)
        race->start.penalty_ms[kind] = described->penalty_ms[kind];
    text_copy_printable(race->start.room.name, sizeof race->start.room.name, described->room);
    for (size_t i = 0; i < described->n_entrants; i++)
        if (!take_entrant(&race->entrants[i], &race->verdicts[i], described->entrants[i]))
            return false;
    return true;
}
