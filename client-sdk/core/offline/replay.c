#include "common/race/replay.h"

#include "client-sdk/core/memory.h"
#include "client-sdk/core/offline/offline.h"
#include "client-sdk/core/words.h"
#include "common/race/classify.h"
#include "common/race/proof.h"
#include "common/race/recording.h"

#include <chicane/replay.h>
#include <string.h>

#define MAX_SPEED_PERCENT 1600
#define MAX_SPLITS                                                                                 \
    65536 /* 32 cars for 680 laps. Seeking past them leaves the times as they were. */
#define SORT_TICKS 15
#define LIGHTS_TICKS (CHICANE_START_LIGHTS * RACE_LIGHT_TICKS)

/* Ticks here count the steps taken, from 0. */
struct chicane_replay {
    offline view;
    unsigned speed_percent;
    uint32_t ticks;
    recording file;
    const Chicane__Recording__Race *about_race; /* NULL for a lap. */
    const Chicane__Recording__Entrant *entrants[CHICANE_MAX_CARS];

    replay_player player; /* A lap uses only its field, for the one car. */
    proof_player lap;

    /* Every crossing up to `logged_tick`, so that going back need not drive from the start. */
    uint32_t logged_tick, split_count;
    offline_split *splits;
};

static const race_source replay_source = {offline_pose, offline_racer, NULL};

size_t chicane_replay_bytes(void)
{
    return memory_rounded(sizeof(chicane_replay)) +
           memory_rounded(MAX_SPLITS * sizeof(offline_split)) +
           chicane_track_bytes(CHICANE_MAX_COURSE_M);
}

static void show_lap(chicane_replay *self)
{
    race_field *field = &self->player.field;
    field->racers[0] = self->lap.racer;
    field->inputs[0] = self->lap.input;
    field->reports[0] = self->lap.report;
    field->present = field->eventful = 1;
}

static proof_status rewind_lap(chicane_replay *self)
{
    proof_status status = proof_open(&self->lap, &self->view.race.track->road, self->file.body,
                                     self->file.body_bytes);
    if (status == PROOF_OK)
        show_lap(self);
    return status;
}

static const char *open_lap(chicane_replay *self)
{
    const Chicane__Recording__Lap *about = self->file.about->lap;
    chicane_race *race = &self->view.race;
    field_init(&self->player.field, &race->track->road, false);
    proof_status status = rewind_lap(self);
    if (status != PROOF_OK)
        return proof_status_text(status);
    self->ticks = self->lap.ticks;
    race->schedule.start_tick = 1;
    race_seat(race, 0, about->driver->name);
    race->liveries[0] = livery_of(about->driver->colour, about->driver->number);
    race->standings[0].autopilot = about->autopilot;
    return NULL;
}

static void seat_entrant(chicane_replay *self, unsigned car)
{
    chicane_race *race = &self->view.race;
    for (size_t i = 0; i < self->about_race->n_entrants; i++) {
        const Chicane__Recording__Entrant *entrant = self->about_race->entrants[i];
        if (entrant->grid != self->player.field.entrants[car])
            continue;
        self->entrants[car] = entrant;
        self->view.grid[car] = (uint8_t)entrant->grid;
        self->view.last_laps[car] = entrant->status == CLASSIFY_FINISHED ? entrant->laps : 0;
        race_seat(race, car, entrant->driver->name);
        race->liveries[car] = livery_of(entrant->driver->colour, entrant->driver->number);
        race->standings[car].autopilot = entrant->driver->key.len == 0;
    }
}

static const char *open_race(chicane_replay *self)
{
    chicane_race *race = &self->view.race;
    const race_field *field = &self->player.field;
    self->about_race = self->file.about->race;
    /* The cars are known from the first step. */
    if (replay_open(&self->player, &race->track->road, self->file.body, self->file.body_bytes) ==
        REPLAY_OK)
        replay_step(&self->player);
    if (self->player.status != REPLAY_OK)
        return replay_status_text(self->player.status);
    self->ticks = self->player.ticks;
    race->tick = self->logged_tick = self->player.tick;
    race_schedule *schedule = &race->schedule;
    for (uint32_t left = field->present; left;) {
        uint32_t car = field_next_seat(&left);
        seat_entrant(self, car);
        schedule->start_tick = race->tick + 1 + (uint32_t)field->racers[car].start_ticks;
    }
    schedule->kind = CHICANE_RACE;
    schedule->contact = field->contact;
    schedule->lights_tick = schedule->start_tick - LIGHTS_TICKS;
    schedule->laps = (uint16_t)self->about_race->laps;
    schedule->timed = self->about_race->duration_s > 0;
    schedule->end_tick = schedule->start_tick + self->about_race->duration_s * TICKS_PER_SECOND;
    WORDS_COPY(schedule->room, self->about_race->room);
    return NULL;
}

/* Penalties and retirements are not in the controls: they come from the result in the file. */
static void update_standings(chicane_replay *self)
{
    chicane_race *race = &self->view.race;
    bool over = race->tick >= self->ticks;
    for (uint32_t left = self->about_race ? race->seats : 0; left;) {
        uint32_t car = field_next_seat(&left);
        const Chicane__Recording__Entrant *entrant = self->entrants[car];
        chicane_standing *row = &race->standings[car];
        bool gone = !(self->player.field.present >> car & 1);
        if (over && entrant->status <= CLASSIFY_DISQUALIFIED)
            row->status = (chicane_car_status)entrant->status;
        else if (row->status == CHICANE_RUNNING || row->status == CHICANE_RETIRED)
            row->status = gone ? CHICANE_RETIRED : CHICANE_RUNNING;
        if (row->status == CHICANE_FINISHED || over) {
            row->penalty_ms = entrant->penalty_ms;
            row->total_ms = self->view.crossed_ms[car] + row->penalty_ms;
        }
    }
    offline_sort(&self->view);
}

static chicane_status refuse(chicane_status status, const char *cause, char *why, size_t why_bytes)
{
    if (why_bytes > 0)
        words_copy(why, why_bytes, cause);
    return status;
}

chicane_status chicane_replay_init(void *memory, size_t memory_bytes, const uint8_t *file,
                                   size_t file_bytes, chicane_replay **replay, char *why,
                                   size_t why_bytes)
{
    if (!memory_suits(memory, memory_bytes, chicane_replay_bytes()))
        return refuse(CHICANE_ERR_MEMORY, chicane_status_text(CHICANE_ERR_MEMORY), why, why_bytes);
    uint8_t *next = memory;
    chicane_replay *self = memset(memory_take(&next, sizeof *self), 0, sizeof *self);
    self->splits = memory_take(&next, MAX_SPLITS * sizeof *self->splits);
    const char *cause;
    if (!recording_open(&self->file, file, file_bytes, &cause))
        return refuse(CHICANE_ERR_MALFORMED, cause, why, why_bytes);
    if (self->file.about->model != MODEL_VERSION)
        return refuse(CHICANE_ERR_VERSION, chicane_status_text(CHICANE_ERR_VERSION), why,
                      why_bytes);
    chicane_track *track;
    chicane_status status =
        chicane_track_init(next, chicane_track_bytes(CHICANE_MAX_COURSE_M), self->file.course.wire,
                           self->file.course.wire_bytes, &track);
    if (status != CHICANE_OK)
        return refuse(status, chicane_status_text(status), why, why_bytes);

    chicane_race *race = &self->view.race;
    race_init(race, &replay_source);
    race->schedule = (race_schedule){.room = "replay", .phase = CHICANE_PHASE_RUNNING};
    WORDS_COPY(race->schedule.track, self->file.about->track);
    race->scenery = scenery_of(self->file.about->scenery);
    race_set_track(race, track);
    self->view.field = &self->player.field;
    self->speed_percent = 100;
    cause = self->file.about->subject_case == CHICANE__RECORDING__SUBJECT_LAP ? open_lap(self)
                                                                              : open_race(self);
    if (cause)
        return refuse(CHICANE_ERR_MALFORMED, cause, why, why_bytes);
    update_standings(self);
    *replay = self;
    return CHICANE_OK;
}

chicane_race *chicane_replay_race(chicane_replay *replay)
{
    return &replay->view.race;
}

static void take_splits(chicane_replay *self, bool announce)
{
    const race_field *field = &self->player.field;
    chicane_race *race = &self->view.race;
    for (uint32_t left = field->eventful & race->seats; left;) {
        uint32_t car = field_next_seat(&left);
        if (!(field->reports[car].events & RACER_SECTOR_DONE))
            continue;
        offline_split split = offline_split_of(&self->view, car);
        if (race->tick > self->logged_tick && self->split_count < MAX_SPLITS)
            self->splits[self->split_count++] = split;
        offline_take_split(&self->view, &split, announce);
    }
    if (race->tick > self->logged_tick)
        self->logged_tick = race->tick;
}

/* A file that turns out to be damaged ends there. */
static bool step(chicane_replay *self, bool announce)
{
    chicane_race *race = &self->view.race;
    if (race->tick >= self->ticks)
        return false;
    if (!(self->about_race ? replay_step(&self->player) : proof_step(&self->lap))) {
        self->ticks = race->tick;
        events_say(&race->events, CHICANE_EVENT_NOTICE, 0, "the file is damaged from here on");
        return false;
    }
    if (!self->about_race)
        show_lap(self);
    race->tick++;
    take_splits(self, announce);
    return true;
}

void chicane_replay_update(chicane_replay *replay, uint32_t now_us)
{
    chicane_race *race = &replay->view.race;
    uint32_t due = offline_ticks_due(&replay->view, now_us, replay->speed_percent);
    for (; due > 0 && step(replay, true); due--)
        if (race->tick % SORT_TICKS == 0 || race->tick == replay->ticks)
            update_standings(replay);
    race->lag_q8 = race->tick < replay->ticks ? offline_lag_q8(&replay->view) : 0;
    race_watch_lights(race);
}

static void jump_within_log(chicane_replay *self, uint32_t tick)
{
    offline_forget_times(&self->view);
    if (!self->about_race) {
        rewind_lap(self);
        self->view.race.tick = 0;
        return;
    }
    replay_seek(&self->player, tick);
    self->view.race.tick = tick;
    for (uint32_t i = 0; i < self->split_count && self->splits[i].tick <= tick; i++)
        offline_take_split(&self->view, &self->splits[i], false);
}

void chicane_replay_seek(chicane_replay *replay, uint32_t position_ms)
{
    chicane_race *race = &replay->view.race;
    uint32_t tick = fixed_div_unsigned((uint64_t)position_ms * TICKS_PER_SECOND + 500, 1000);
    tick = tick < 1 ? 1 : tick;
    tick = tick < replay->ticks ? tick : replay->ticks;
    jump_within_log(replay, tick < replay->logged_tick ? tick : replay->logged_tick);
    while (race->tick < tick && step(replay, false))
        continue;
    update_standings(replay);
    race->was_on_grid = false;
    race->lights_shown = CHICANE_START_LIGHTS;
}

uint32_t chicane_replay_length_ms(const chicane_replay *replay)
{
    return lap_time_ms(replay->ticks, 0);
}

uint32_t chicane_replay_position_ms(const chicane_replay *replay)
{
    return lap_time_ms(replay->view.race.tick, 0);
}

void chicane_replay_set_speed(chicane_replay *replay, unsigned percent)
{
    replay->speed_percent = percent < MAX_SPEED_PERCENT ? percent : MAX_SPEED_PERCENT;
}

unsigned chicane_replay_speed(const chicane_replay *replay)
{
    return replay->speed_percent;
}
