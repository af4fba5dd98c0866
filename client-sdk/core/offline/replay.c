#include "client-sdk/core/memory.h"
#include "client-sdk/core/offline/offline.h"
#include "client-sdk/core/offline/scrutiny.h"
#include "client-sdk/core/track.h"
#include "client-sdk/core/words.h"
#include "common/race/proof.h"
#include "common/race/recording.h"
#include "common/timing/rerun.h"

#include <chicane/replay.h>
#include <string.h>

#define MAX_SPEED_PERCENT 1600
#define BOOKMARKS 128
#define LIGHTS_TICKS (CHICANE_START_LIGHTS * RACE_LIGHT_TICKS)

/* Ticks here count the steps taken, from 0. */
struct chicane_replay {
    offline view;
    unsigned speed_percent;
    uint32_t ticks;
    recording file;
    bool is_race;
    race_rerun rerun; /* A lap uses only its timekeeper and its field, for the one car. */
    proof_player lap;
    scrutiny incidents;

    /* The timekeeper at even intervals, so that going back need not drive from the start. */
    uint32_t bookmark_ticks, bookmark_count;
    timekeeper *bookmarks;
};

static const race_source replay_source = {offline_pose, offline_racer, NULL, NULL};

size_t chicane_replay_bytes(void)
{
    return memory_rounded(sizeof(chicane_replay)) + memory_rounded(BOOKMARKS * sizeof(timekeeper)) +
           chicane_track_bytes(CHICANE_MAX_COURSE_M);
}

static void show_lap(chicane_replay *self)
{
    race_field *field = &self->rerun.player.field;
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
    timekeeper_init(&self->rerun.keeper, &(session_rules){.kind = SESSION_PRACTICE});
    timekeeper_seat(&self->rerun.keeper, 0, 1);
    self->view.race.tick = 0;
    return status;
}

static const char *open_lap(chicane_replay *self)
{
    const Chicane__Recording__Lap *about = self->file.about->lap;
    chicane_race *race = &self->view.race;
    field_init(&self->rerun.player.field, &race->track->road, false);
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

static bool step_lap(chicane_replay *self, timekeeper_news *news)
{
    if (!proof_step(&self->lap))
        return false;
    show_lap(self);
    timekeeper_watch(&self->rerun.keeper, self->view.field, (int32_t)self->view.race.tick, news);
    return true;
}

static bool step_race(chicane_replay *self, timekeeper_news *news)
{
    uint32_t tick = self->view.race.tick;
    if (tick == self->bookmark_count * self->bookmark_ticks && self->bookmark_count < BOOKMARKS)
        self->bookmarks[self->bookmark_count++] = self->rerun.keeper;
    return rerun_step(&self->rerun, news);
}

/* A replay that lost its last seconds in a crash still ends with the official result. */
static void show_result(chicane_replay *self)
{
    timekeeper *keeper = &self->rerun.keeper;
    classify_sheet result;
    rerun_claims(&self->rerun, &result);
    keeper->sheet = result;
}

/* Takes one step, or returns false at the end. If the file turns out to be damaged, that point
 * becomes its end. */
static bool step(chicane_replay *self, bool aloud)
{
    chicane_race *race = &self->view.race;
    const timekeeper *keeper = &self->rerun.keeper;
    uint32_t revision = keeper->revision;
    timekeeper_news news;
    news.count = 0;
    if (race->tick >= self->ticks)
        return false;
    if (!(self->is_race ? step_race(self, &news) : step_lap(self, &news))) {
        self->ticks = race->tick;
        events_say(&race->events, CHICANE_EVENT_NOTICE, 0, "the file is damaged from here on");
        return false;
    }
    bool has_ended = ++race->tick == self->ticks && self->is_race;
    if (aloud)
        offline_tell_news(&self->view, keeper, &news);
    if (has_ended)
        show_result(self);
    if (aloud && (has_ended || keeper->revision != revision))
        offline_show_timing(&self->view, keeper, true);
    return true;
}

static const char *open_race(chicane_replay *self)
{
    chicane_race *race = &self->view.race;
    race_rerun *rerun = &self->rerun;
    const Chicane__Recording__Race *about = self->file.about->race;
    if (rerun_open(rerun, &race->track->road, about, self->file.body, self->file.body_bytes) !=
        REPLAY_OK)
        return replay_status_text(rerun->player.status);
    self->is_race = true;
    scrutiny_begin(&self->incidents, rerun);
    self->ticks = rerun->player.ticks;
    self->bookmark_ticks = self->ticks / BOOKMARKS + 1;
    FOR_EACH_SEAT (car, rerun->keeper.sheet.seats) {
        const Chicane__Recording__Entrant *entrant = rerun->entrants[car];
        race_seat(race, car, entrant->driver->name);
        race->standings[car].autopilot = entrant->autopilot || entrant->driver->key.len == 0;
        race->liveries[car] = livery_of(entrant->driver->colour, entrant->driver->number);
    }
    race_schedule *schedule = &race->schedule;
    schedule->kind = CHICANE_RACE;
    schedule->contact = rerun->player.field.contact;
    schedule->start_tick = rerun->grid_ticks + 1;
    schedule->lights_tick = schedule->start_tick - LIGHTS_TICKS;
    schedule->laps = short_count(about->laps);
    schedule->timed = about->duration_s > 0;
    schedule->end_tick = schedule->start_tick + about->duration_s * TICKS_PER_SECOND;
    WORDS_COPY(schedule->room, about->room);
    /* One step is taken at once, because the cars have no controls to show before it. */
    return step(self, false) ? NULL : replay_status_text(rerun->player.status);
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
    self->bookmarks = memory_take(&next, BOOKMARKS * sizeof *self->bookmarks);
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
    self->view.field = &self->rerun.player.field;
    self->speed_percent = 100;
    cause = self->file.about->subject_case == CHICANE__RECORDING__SUBJECT_LAP ? open_lap(self)
                                                                              : open_race(self);
    if (cause)
        return refuse(CHICANE_ERR_MALFORMED, cause, why, why_bytes);
    FOR_EACH_SEAT (car, self->view.field->present) {
        const racer *driven = &self->view.field->racers[car];
        race->schedule.rules = racer_rules(driven);
        race->schedule.kinds |= (uint8_t)(1U << driven->car.setup.kind);
    }
    offline_show_timing(&self->view, &self->rerun.keeper, false);
    *replay = self;
    return CHICANE_OK;
}

chicane_race *chicane_replay_race(chicane_replay *replay)
{
    return &replay->view.race;
}

void chicane_replay_update(chicane_replay *replay, uint32_t now_us)
{
    chicane_race *race = &replay->view.race;
    uint32_t due = offline_ticks_due(&replay->view, now_us, replay->speed_percent);
    while (due > 0 && step(replay, true))
        due--;
    race->lag_q8 = race->tick < replay->ticks ? offline_lag_q8(&replay->view) : 0;
    race_watch_lights(race);
}

/* Goes to the last bookmark before `tick`, unless driving on from here is shorter. */
static void jump_before(chicane_replay *self, uint32_t tick)
{
    chicane_race *race = &self->view.race;
    uint32_t mark = (tick - 1) / self->bookmark_ticks;
    mark = mark < self->bookmark_count ? mark : self->bookmark_count - 1;
    if (race->tick <= tick && race->tick >= mark * self->bookmark_ticks)
        return;
    race->tick = mark * self->bookmark_ticks;
    replay_seek(&self->rerun.player, race->tick);
    self->rerun.keeper = self->bookmarks[mark];
}

void chicane_replay_seek(chicane_replay *replay, uint32_t position_ms)
{
    chicane_race *race = &replay->view.race;
    uint32_t tick = fixed_div_unsigned((uint64_t)position_ms * TICKS_PER_SECOND + 500, 1000);
    tick = tick < replay->ticks ? tick : replay->ticks;
    tick = tick < 1 ? 1 : tick;
    if (replay->is_race)
        jump_before(replay, tick);
    else
        rewind_lap(replay);
    while (race->tick < tick && step(replay, false))
        continue;
    race->finishers_told = 0;
    offline_show_timing(&replay->view, &replay->rerun.keeper, false);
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

bool chicane_replay_find_incidents(chicane_replay *replay, uint32_t race_ms)
{
    return replay->incidents.is_running &&
           scrutiny_run(&replay->incidents, track_line(replay->view.race.track),
                        1 + race_ms / (1000 / TICKS_PER_SECOND));
}

unsigned chicane_replay_incident_count(const chicane_replay *replay)
{
    return replay->incidents.count;
}

const chicane_incident *chicane_replay_incident(const chicane_replay *replay, unsigned index)
{
    return index < replay->incidents.count ? &replay->incidents.found[index] : NULL;
}
