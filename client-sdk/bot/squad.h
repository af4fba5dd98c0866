/* All of chicane-bot's cars, each a client with a socket of its own. */
#ifndef CLIENT_SDK_BOT_SQUAD_H
#define CLIENT_SDK_BOT_SQUAD_H

#include "client-sdk/bot/options.h"
#include "client-sdk/bot/tracks.h"

#include <chicane/udp.h>

typedef struct {
    chicane_udp *udp; /* NULL before it has set out, and after it has left. */
    bool joined, arriving, reconnecting;
    bool finished;    /* Its present race is over, and has been counted. */
    unsigned unsaved; /* Laps driven that the server has yet to call saved. */
    unsigned laps, races;
    unsigned updates;
    uint64_t finished_us;
    uint64_t give_up_us; /* While reconnecting. */
    char name[CHICANE_NAME_BYTES];
    chicane_key key;
} squad_car;

typedef struct {
    char driver[CHICANE_NAME_BYTES];
    uint64_t lap_id;
    uint32_t lap_ms, rank;
    bool valid;
} squad_lap;

/* The figures for the summary. Each car adds its link's counts when it leaves. */
typedef struct {
    unsigned joined, disconnects, failures;
    uint64_t ticks, snapshots, late_inputs, corrections, bytes_in, bytes_out;
    double speed_sum_m_s;
    uint64_t speed_samples;
    squad_lap *laps; /* Saved; or, with no lap_id, seen by the first spectator. */
    size_t lap_count, lap_capacity;
    char first_failure[2 * CHICANE_TEXT_BYTES];
} squad_totals;

typedef struct {
    const bot_options *options;
    squad_car *cars;
    uint64_t *due_us; /* Apart from the cars, since each wake-up reads them all. */
    unsigned count, launched, arriving, present;
    uint64_t launch_us;
    track_shelf tracks;
    squad_totals totals;
} squad;

/* Loads or makes every car's key. Call squad_free even if it fails. */
bool squad_init(squad *self, const bot_options *options, char *why, size_t why_bytes);
/* Runs whichever cars are due, and returns when to call again. */
uint64_t squad_update(squad *self, uint64_t now_us);
bool squad_is_done(const squad *self);
/* Every car says goodbye. The totals are then complete. */
void squad_leave(squad *self);
void squad_free(squad *self);

#endif
