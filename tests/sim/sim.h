/* A whole server and its clients in one process, on a virtual clock, over a seeded faulty network.
 * The server core, store, handshake and SDK are the real ones. A call that cannot do its job aborts
 * with the cause. With CHICANE_SIM_LOG set, the server's log goes to standard error.
 *
 *     sim *world = sim_create(&(sim_setup){.config = "[room r]\nsessions = race 2laps\n"});
 *     sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 40});
 *     ck_assert(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 60000));
 *     ck_assert_int_eq(sim_sql_number(world, "select count(*) from lap_times"), 1);
 *     sim_destroy(world); */
#ifndef TESTS_SIM_SIM_H
#define TESTS_SIM_SIM_H

#include "client-sdk/bot/tracks.h"
#include "common/secure/dialer.h"
#include "server/core/commands/admin.h"
#include "server/store/store.h"
#include "tests/sim/network.h"
#include "tests/support/courses.h"

#include <chicane/pilot.h>

#define SIM_MAX_CLIENTS 256
/* The name of sim_setup.course, and the track of every room that names none. */
#define SIM_TRACK "test"

typedef struct sim sim;
typedef struct sim_client sim_client;

/* Zero in any field means its default. */
typedef struct {
    const char *config;        /* INI text. Default: the rooms "hotlap" and "race". */
    const test_course *course; /* Default: an oval of 550 m, about 20 s a lap. */
    const char *state_dir;     /* Default: a database in memory. */
    uint32_t seed;
    uint32_t first_tick;
    uint64_t first_us; /* The server's steady clock. */
    int64_t unix_ms;   /* Default: noon on 2 January 2027, UTC. */
} sim_setup;

typedef struct {
    chicane_join join;
    bool stay_in_lobby;
    const char *key_name; /* Equal names give equal keys. Default: join.name. */
    bool no_pilot;        /* Drive it yourself, through sim_client.race. */
    unsigned skill;       /* Default: the best. */
    sim_network network;  /* Both ways. */
    uint32_t frame_us;    /* Default: 60 frames a second. */
    uint32_t first_us;    /* Its own clock. */
    int32_t clock_ppm;    /* How fast that runs. */
    const uint8_t *pinned_key;
    /* With `max_course_m` set it builds its own track; otherwise the clients share theirs. */
    chicane_client_config config;
} sim_driver;

/* Tests may read all of it, and change what comes before `sdk` at any time. */
struct sim_client {
    sim_network up, down;
    server_peer peer; /* Change it for a new port or address: the old one then goes nowhere. */
    int32_t clock_ppm;
    void (*on_frame)(sim_client *client); /* After each update. */
    void *context;

    chicane_client *sdk;
    chicane_race *race;
    chicane_event *events; /* Every one so far. */
    size_t event_count;
    uint64_t bytes_up, bytes_down; /* Of datagrams sent. */
    uint64_t opened_us;            /* When its link last opened. */
    dialer line;
    sim *world;

    sim_driver driver;
    identity_pair identity;
    bool running, open, heard;
    uint32_t random;
    uint64_t frame_due_us, clock_ns, clock_read_us;
    size_t event_capacity;
    sim_queue inbox;
    void *memory;
};

/* Sees each datagram as it is sent; `client` is NULL for one to an address that is nobody's.
 * Returning false loses it. */
typedef bool sim_tap(void *context, sim_client *client, bool to_server, const uint8_t *datagram,
                     size_t bytes);

/* Tests may read all of it, and change what comes before `core` at any time. */
struct sim {
    int64_t unix_offset_ms; /* From the steady clock to the wall clock. */
    bool loses_records;     /* As the queue of a server that is about to crash does. */
    sim_tap *tap;
    void (*on_tick)(sim *world); /* After each server tick. */
    void *context;

    server *core; /* NULL while stopped. */
    store *db;
    uint64_t now_us, started_us; /* The second is when the server last started. */
    uint32_t tick;               /* The last one run. */
    char *log;                   /* All the server's lines so far. */
    sim_client *clients[SIM_MAX_CLIENTS];
    size_t client_count;

    sim_setup setup;
    bool crashing;
    char *rows;
    uint32_t random;
    uint64_t ticks_from_us, ticks_due;
    size_t log_bytes, log_capacity;
    sim_queue inbox;
    track_shelf tracks;
    uint8_t datagram[WIRE_DATAGRAM_BYTES];
};

/* `setup` may be NULL. Its strings and course must outlast the simulation, as must a driver's. */
sim *sim_create(const sim_setup *setup);
void sim_destroy(sim *world);

void sim_run(sim *world, uint32_t ms);
/* These return false if `max_ms` passes first. The condition is tried after every tick. */
bool sim_run_until(sim *world, bool (*done)(sim *world, void *context), void *context,
                   uint32_t max_ms);
/* Waits for the next event of this type, and returns it or NULL. It lasts until the next run. */
const chicane_event *sim_run_until_event(sim *world, sim_client *client, chicane_event_type type,
                                         uint32_t max_ms);
/* Until no client is still connecting or joining. */
bool sim_run_until_settled(sim *world, uint32_t max_ms);
bool sim_run_until_phase(sim *world, sim_client *client, chicane_session_kind kind,
                         chicane_phase phase, uint32_t max_ms);

/* The server. */
server_time sim_now(const sim *world);
league *sim_league(sim *world);
/* A live or stewarding command, its words split at spaces. The reply's data has been released. */
league_reply sim_command(sim *world, const char *line);
void sim_reload(sim *world, const char *config);
/* With `crash`, nothing is said to the clients or stored. The database stays open for queries. */
void sim_stop_server(sim *world, bool crash);
/* With the same key and database. Races that a crash cut short are closed, as the daemon would. */
void sim_start_server(sim *world);
/* It misses the ticks of that time. */
void sim_stall_server(sim *world, uint32_t ms);

/* Clients. Each has an address of its own, and lasts as long as the simulation. */
sim_client *sim_add(sim *world, const sim_driver *driver);
/* It runs no frame for that long, while datagrams pile up for it. */
void sim_stall(sim_client *client, uint32_t ms);
/* It stops without a goodbye. (For a goodbye, use chicane_client_disconnect.) */
void sim_kill(sim_client *client);
/* As a new process with the same key, on a new port. Its events so far are kept. */
void sim_restart(sim_client *client);
size_t sim_count_events(const sim_client *client, chicane_event_type type);
/* NULL if there has been none. */
const chicane_event *sim_last_event(const sim_client *client, chicane_event_type type);
chicane_session sim_session(const sim_client *client);
chicane_link_stats sim_stats(const sim_client *client);

/* The database. The first column of the first row; 0 or "" if there is none. */
int64_t sim_sql_number(sim *world, const char *sql);
/* Every row, with "|" between columns and "\n" after rows. It lasts until the next call. */
const char *sim_sql_text(sim *world, const char *sql);
/* A condition for sim_run_until, whose context is the driver's name. */
bool sim_has_saved_lap(sim *world, void *name);
/* Drives every stored lap and race again, aborts at one that differs, and returns how many laps. */
size_t sim_verify(sim *world);

/* Between the harness's own files. */
__attribute__((noreturn)) void sim_fail(const char *what, const char *why);
void sim_client_frame(sim_client *client);
void sim_client_free(sim_client *client);
void sim_fill_random(uint32_t *random, uint8_t *bytes, size_t count);

#endif
