/* A room's cars and rules of strategy. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/race/condition.h"
#include "server/config/reader.h"
#include "server/core/base/named_track.h"

bool config_add_car(config_reader *reader, const config_key *key, void *field, char *value)
{
    char *rest;
    for (char *word = strtok_r(value, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        car_kind kind;
        if (!car_kind_named(word, &kind))
            return config_refuse(reader, key, word,
                                 strspn(word, "0123456789")
                                     ? "a kind of car; the number of seats is set by cars"
                                     : "revs, touring or prototype");
        *(uint32_t *)field |= 1U << kind;
    }
    return true;
}

bool config_set_rule(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool on = false;
    bool is_read = config_set_switch(reader, key, &on, value);
    *(uint8_t *)field = on;
    return is_read;
}

bool config_set_rate(config_reader *reader, const config_key *key, void *field, char *value)
{
    bool on;
    if (config_switch_parse(value, &on)) {
        *(uint8_t *)field = on;
        return true;
    }
    char *unit;
    unsigned long rate = strtoul(value, &unit, 10);
    unit += strspn(unit, " \t");
    *(uint8_t *)field = (uint8_t)rate;
    return (rate >= 1 && rate <= RULES_MAX_RATE &&
            (!*unit || !strcasecmp(unit, "x") || !strcmp(unit, "×"))) ||
           config_refuse(reader, key, value, "off, on, or a whole rate from 1x to 20x");
}

bool config_set_stops(config_reader *reader, const config_key *key, void *field, char *value)
{
    uint32_t stops = 0;
    bool is_read = config_set_number(reader, key, &stops, value);
    *(uint8_t *)field = (uint8_t)stops;
    return is_read;
}

/* A stop counts only once the car has left the pit lane, and the grid may lie past the lane's
 * entry. So a race needs one more lap than it has stops. */
static bool check_stops(config_reader *reader, const settings_room *room)
{
    uint32_t stops = room->strategy.pit_stops;
    for (size_t i = 0; i < room->session_count; i++)
        if (room->sessions[i].laps && room->sessions[i].laps <= stops)
            return config_fail(reader, room->line,
                               "pit_stops = %u in room %s needs races of at least %u laps", stops,
                               room->name, stops + 1);
    return true;
}

/* The fuel must last from one chance to stop to the next. */
bool config_check_strategy(config_reader *reader, const settings_room *room)
{
    race_rules rules = room->strategy;
    for (size_t i = 0; i < room->tracks.count && rules_open_the_pits(rules); i++) {
        const named_track *track = room->loaded_tracks[i];
        int32_t lap_m = track->road.length_m_q16 >> 16;
        if (track->road.pit.length_m_q16 == 0)
            return config_fail(reader, room->tracks_line,
                               "room %s needs a pit lane, and %s has no room for one: %s",
                               room->name, track->name, pit_lane_lack(&track->road));
        if (rules.fuel && condition_tank_m(rules) < lap_m)
            return config_fail(reader, room->tracks_line,
                               "at fuel = %ux a tank lasts %d m, and a lap of %s is %d m",
                               rules.fuel, condition_tank_m(rules), track->name, lap_m);
    }
    return check_stops(reader, room);
}
