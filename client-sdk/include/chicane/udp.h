/* The common case: a client with its memory, socket, clock and keys looked after.
 *
 *     chicane_udp_config config = {.pipe = {.address = "localhost", .name = "red"}};
 *     chicane_udp *udp = chicane_udp_open(&config, why, sizeof why);
 *     chicane_client_join(chicane_udp_client(udp), &(chicane_join){.name = "red"});
 *     while (chicane_udp_update(udp))
 *         ... draw and drive chicane_udp_race(udp) ...
 *     chicane_udp_close(udp); */
#ifndef CHICANE_UDP_H
#define CHICANE_UDP_H

#include <chicane/client.h>
#include <chicane/pipe.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chicane_udp chicane_udp;

typedef struct {
    chicane_pipe_config pipe;
    chicane_client_config client;
    /* A link that falls silent, or whose server restarts, is opened again and the room rejoined,
     * for up to a minute. This turns that off. */
    bool no_reconnect;
} chicane_udp_config;

/* Returns NULL, with the cause in `why`, on failure. Only the host's lookup may block. */
chicane_udp *chicane_udp_open(const chicane_udp_config *config, char *why, size_t why_bytes);
/* Says goodbye to the server and frees everything. NULL is allowed. */
void chicane_udp_close(chicane_udp *udp);

/* Receives, updates the client to the present and sends. Returns false once disconnected;
 * chicane_client_reason_text then says why. */
bool chicane_udp_update(chicane_udp *udp);
/* For a loop with no display to pace it: sleeps until an update is due, or `max_ms` at most. */
void chicane_udp_wait(chicane_udp *udp, uint32_t max_ms);

chicane_client *chicane_udp_client(chicane_udp *udp);
chicane_race *chicane_udp_race(chicane_udp *udp);
/* For its socket and the server's key. After chicane_pipe_accept_server_key or chicane_pipe_reopen,
 * updates carry on and the last join is repeated. */
chicane_pipe *chicane_udp_pipe(chicane_udp *udp);

/* Finding servers, and asking about one without connecting. */
typedef struct chicane_finder chicane_finder;

#define CHICANE_ADDRESS_BYTES 80

typedef struct {
    char address[CHICANE_ADDRESS_BYTES]; /* For chicane_pipe_config. */
    char name[CHICANE_TITLE_BYTES];
    uint32_t players, max_players;
    uint32_t round_trip_us;
    bool compatible; /* It speaks this library's protocol and model. */
    unsigned room_count;
    chicane_room rooms[CHICANE_MAX_ROOMS]; /* As many as fit in its answer. */
} chicane_server_info;

chicane_finder *chicane_finder_open(char *why, size_t why_bytes);
void chicane_finder_close(chicane_finder *finder);
/* Sends one query to every local network, and to this machine. Port 0 means the default. */
void chicane_finder_ask_lan(chicane_finder *finder, uint16_t port);
/* Sends one query to a host. The lookup may block. */
chicane_status chicane_finder_ask(chicane_finder *finder, const char *address, char *why,
                                  size_t why_bytes);
/* Gives the next answer, waiting up to `wait_ms` for one. A server answers each query once. */
bool chicane_finder_next(chicane_finder *finder, uint32_t wait_ms, chicane_server_info *server);

#ifdef __cplusplus
}
#endif

#endif
