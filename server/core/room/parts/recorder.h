/* Hands the store what a room does, as it happens: sessions, laps with their proofs, each race
 * entry's progress, results and replays. It only reads the other parts. */
#ifndef SERVER_CORE_ROOM_PARTS_RECORDER_H
#define SERVER_CORE_ROOM_PARTS_RECORDER_H

#include "common/race/proof.h"
#include "common/race/replay.h"
#include "server/core/room/parts/cars.h"
#include "server/core/room/parts/timing.h"

typedef struct {
    uint8_t *replay_memory; /* Set while a race has been recorded as started and not as ended. */
    proof_recorder proofs[FIELD_SEATS];
    replay_recorder replay;
    uint32_t replay_parts;
    uint32_t lap_piloted, race_piloted; /* Masks of the cars that the computer has driven. */
    record_race_start start;
    record_room room; /* The room keeps this up to date. */

    const league_shared *shared;
    const room_roster *roster;
    const room_cars *cars;
    const room_timing *timing;
} room_recorder;

/* A person's seat needs memory for proofs. */
void recorder_open_seat(room_recorder *recorder, uint32_t seat);
void recorder_close_seat(room_recorder *recorder, uint32_t seat);

/* Once the timing has begun. A session that begins replaces any earlier run of it. */
void recorder_begin_session(room_recorder *recorder, const char *championship, const char *session,
                            uint32_t start_tick);
void recorder_extend_race(room_recorder *recorder);
/* After a penalty, a retirement or any other change that comes without a lap. */
void recorder_save_entry(room_recorder *recorder, uint32_t seat);
void recorder_save_pit_stop(room_recorder *recorder, uint32_t seat);
/* Once the timekeeper has closed the session. */
void recorder_end_qualifying(room_recorder *recorder);
void recorder_end_race(room_recorder *recorder, record_ending ending, bool as_it_stood);

static inline bool recorder_is_racing(const room_recorder *recorder)
{
    return recorder->replay_memory != NULL;
}

/* Either side of cars_step. */
void recorder_take_controls(room_recorder *recorder);
void recorder_take_step(room_recorder *recorder);

void recorder_start_lap(room_recorder *recorder, uint32_t seat);
void recorder_note_pilot(room_recorder *recorder, uint32_t seat);
/* The lap that the timekeeper has just counted, as it was saved. `event` may be NULL. */
record_lap recorder_save_lap(room_recorder *recorder, uint32_t seat, const char *event);

#endif
