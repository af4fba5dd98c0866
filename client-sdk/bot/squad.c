#include "client-sdk/bot/squad.h"

#include <chicane/pilot.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEVER UINT64_MAX
/* Handshakes are costly at both ends, so cars set out a few at a time. */
#define LAUNCH_GAP_US 2000
#define MOST_ARRIVING 32
#define RECONNECT_US 10000000
#define RESULT_US 600000 /* For the result to arrive, and be shown. */
#define SAVE_WAIT_US 5000000
#define UPDATES_PER_SPEED_SAMPLE 8

bool squad_init(squad *self, const bot_options *options, char *why, size_t why_bytes)
{
    *self = (squad){.options = options,
                    .count = options->cars,
                    .cars = calloc(options->cars, sizeof *self->cars),
                    .due_us = calloc(options->cars, sizeof *self->due_us)};
    if (!self->cars || !self->due_us) {
        snprintf(why, why_bytes, "out of memory");
        return false;
    }
    for (unsigned i = 0; i < self->count; i++) {
        squad_car *car = &self->cars[i];
        snprintf(car->name, sizeof car->name, self->count > 1 ? "%s-%u" : "%s", options->name,
                 i + 1);
        if (chicane_key_load(car->name, &car->key, why, why_bytes) != CHICANE_OK)
            return false;
    }
    return true;
}

static void arrive(squad *self, squad_car *car)
{
    self->arriving -= car->arriving;
    car->arriving = false;
}

static void leave(squad *self, squad_car *car)
{
    if (!car->udp)
        return;
    chicane_link_stats stats;
    chicane_client_stats(chicane_udp_client(car->udp), &stats);
    squad_totals *totals = &self->totals;
    totals->ticks += stats.ticks;
    totals->snapshots += stats.snapshots;
    totals->late_inputs += stats.late_inputs;
    totals->corrections += stats.corrections;
    totals->bytes_in += stats.bytes_in;
    totals->bytes_out += stats.bytes_out;
    chicane_udp_close(car->udp);
    car->udp = NULL;
    self->present--;
    arrive(self, car);
}

static void fail(squad *self, squad_car *car, chicane_reason reason, const char *cause)
{
    squad_totals *totals = &self->totals;
    bool named = car->joined || totals->joined > 0;
    if (totals->failures++ == 0)
        snprintf(totals->first_failure, sizeof totals->first_failure, "%s%s%s%s",
                 named ? car->name : "", named ? ": " : "", cause,
                 reason == CHICANE_REASON_SERVER_KEY_CHANGED
                     ? " (if you expected that, use --accept-new-key)"
                     : "");
    /* If the first car is refused, the others would be too, so they are not launched. With
     * --sign-up a refusal is expected, and every car must ask for its own place. */
    if (car == self->cars && !car->joined &&
        !(self->options->sign_up && reason == CHICANE_REASON_NOT_ENTERED))
        self->count = self->launched;
    leave(self, car);
}

static unsigned skill_of(const bot_options *options, unsigned index)
{
    int64_t spread = (int64_t)options->worst_skill - options->best_skill;
    return (unsigned)(options->best_skill + (index ? spread * index / (options->cars - 1) : 0));
}

static void launch(squad *self)
{
    const bot_options *options = self->options;
    unsigned index = self->launched++;
    squad_car *car = &self->cars[index];
    const chicane_udp_config config = {
        .pipe = {.address = options->address,
                 .key = &car->key,
                 .accept_new_server_key = options->accept_new_key && index == 0,
                 .timeout_ms = index == 0 ? 0 : RECONNECT_US / 1000},
        .client = {.no_ghosts = true, .track_source = shelf_find, .track_context = &self->tracks}};
    char why[2 * CHICANE_TEXT_BYTES];
    car->udp = chicane_udp_open(&config, why, sizeof why);
    if (!car->udp) {
        fail(self, car, CHICANE_REASON_NONE, why);
        return;
    }
    car->arriving = true;
    self->arriving++;
    self->present++;
    chicane_race *race = chicane_udp_race(car->udp);
    if (!options->spectate)
        chicane_pilot_engage(race, skill_of(options, index), index);
    chicane_race_set_car(race, options->car);
    chicane_race_set_wings(race, options->front_wing, options->rear_wing);
    const chicane_join join = {.name = car->name,
                               .room = options->room,
                               .password = options->password,
                               .enrol_code = options->enrol_code,
                               .spectate = options->spectate,
                               .snapshots_per_s = (uint8_t)options->rate};
    if (chicane_client_join(chicane_udp_client(car->udp), &join) != CHICANE_OK)
        fail(self, car, CHICANE_REASON_NONE, "the room's name, password or code is too long");
}

static void keep_lap(squad *self, squad_car *car, const chicane_event *event)
{
    squad_totals *totals = &self->totals;
    if (totals->lap_count == totals->lap_capacity) {
        size_t capacity = 2 * totals->lap_capacity + 64;
        squad_lap *laps = realloc(totals->laps, capacity * sizeof *laps);
        if (!laps) {
            fail(self, car, CHICANE_REASON_NONE, "out of memory");
            return;
        }
        totals->laps = laps;
        totals->lap_capacity = capacity;
    }
    squad_lap *lap = &totals->laps[totals->lap_count++];
    *lap = (squad_lap){.lap_id = event->lap_id,
                       .lap_ms = event->time_ms,
                       .rank = event->rank,
                       .valid = event->valid};
    memcpy(lap->driver, event->name, sizeof lap->driver);
    car->laps++;
    car->unsaved -= car->unsaved > 0;
}

static void watch_session(squad_car *car, bool spectating, uint64_t now_us)
{
    chicane_race *race = chicane_udp_race(car->udp);
    chicane_session session;
    chicane_race_session(race, &session);
    bool finished = session.kind == CHICANE_RACE && session.phase == CHICANE_PHASE_RESULTS;
    if (finished && !car->finished &&
        (spectating || chicane_race_own_car(race) != CHICANE_NO_CAR)) {
        car->races++;
        car->finished_us = now_us;
    }
    car->finished = finished;
}

static void take_event(squad *self, squad_car *car, const chicane_event *event, uint64_t now_us)
{
    switch (event->type) {
    case CHICANE_EVENT_JOINED:
        self->totals.joined += !car->joined;
        car->joined = true;
        car->reconnecting = false;
        arrive(self, car);
        break;
    case CHICANE_EVENT_RECONNECTING:
        self->totals.disconnects++;
        car->reconnecting = true;
        car->give_up_us = now_us + RECONNECT_US;
        break;
    case CHICANE_EVENT_DISCONNECTED:
    case CHICANE_EVENT_REFUSED:
        if (self->options->sign_up && chicane_client_may_sign_up(chicane_udp_client(car->udp)) &&
            chicane_client_sign_up(chicane_udp_client(car->udp)) == CHICANE_OK)
            break;
        self->totals.disconnects += car->joined && !car->reconnecting;
        fail(self, car, event->code, event->text);
        break;
    case CHICANE_EVENT_SESSION:
        watch_session(car, self->options->spectate, now_us);
        break;
    case CHICANE_EVENT_LAP:
        car->unsaved += event->car == chicane_race_own_car(chicane_udp_race(car->udp));
        if (self->options->spectate && car == self->cars)
            keep_lap(self, car, event);
        else
            car->laps += self->options->spectate;
        break;
    case CHICANE_EVENT_LAP_SAVED:
        keep_lap(self, car, event);
        break;
    default:
        break;
    }
}

static bool has_done_enough(const bot_options *options, const squad_car *car, uint64_t now_us)
{
    return (options->laps && car->laps >= options->laps) ||
           (options->races && car->races >= options->races &&
            now_us - car->finished_us >= (car->unsaved ? SAVE_WAIT_US : RESULT_US));
}

static void sample_speed(squad_totals *totals, chicane_race *race)
{
    chicane_dials dials;
    if (!chicane_race_dials(race, chicane_race_own_car(race), &dials))
        return;
    totals->speed_sum_m_s += abs(dials.forward_m_s_q16) / (double)CHICANE_METRE;
    totals->speed_samples++;
}

static uint64_t update_car(squad *self, squad_car *car, uint64_t now_us)
{
    if (!car->udp)
        return NEVER;
    chicane_udp_update(car->udp);
    chicane_race *race = chicane_udp_race(car->udp);
    if (++car->updates % UPDATES_PER_SPEED_SAMPLE == 0)
        sample_speed(&self->totals, race);
    chicane_event event;
    while (car->udp && chicane_race_next_event(race, &event))
        take_event(self, car, &event, now_us);
    if (car->udp && car->reconnecting && now_us >= car->give_up_us)
        fail(self, car, CHICANE_REASON_TIMED_OUT, chicane_reason_text(CHICANE_REASON_TIMED_OUT));
    if (has_done_enough(self->options, car, now_us))
        leave(self, car);
    if (!car->udp)
        return NEVER;
    /* The idle time counts from now, and the cars before this one have used time since `now_us`. */
    uint32_t round_us = chicane_now_us() - (uint32_t)now_us;
    return now_us + round_us + chicane_client_idle_us(chicane_udp_client(car->udp));
}

/* The first car goes alone: it pins the server's key, and finds out if there is a server at all. */
static bool may_launch(const squad *self)
{
    bool was_answered = self->totals.joined > 0 || self->totals.failures > 0;
    return self->launched < self->count &&
           (was_answered ? self->arriving < MOST_ARRIVING : self->launched == 0);
}

uint64_t squad_update(squad *self, uint64_t now_us)
{
    if (may_launch(self) && now_us >= self->launch_us) {
        launch(self);
        self->launch_us = now_us + LAUNCH_GAP_US;
    }
    uint64_t next_us = NEVER;
    for (unsigned i = 0; i < self->launched; i++) {
        if (self->due_us[i] <= now_us)
            self->due_us[i] = update_car(self, &self->cars[i], now_us);
        next_us = self->due_us[i] < next_us ? self->due_us[i] : next_us;
    }
    return may_launch(self) && self->launch_us < next_us ? self->launch_us : next_us;
}

bool squad_is_done(const squad *self)
{
    return self->launched == self->count && self->present == 0;
}

void squad_leave(squad *self)
{
    for (unsigned i = 0; i < self->launched; i++)
        leave(self, &self->cars[i]);
}

void squad_free(squad *self)
{
    squad_leave(self);
    shelf_free(&self->tracks);
    free(self->cars);
    free(self->due_us);
    free(self->totals.laps);
}
