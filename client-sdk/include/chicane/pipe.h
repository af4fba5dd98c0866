/* A sealed pipe of plain messages to a server, over UDP: the socket, name lookup, keys and the
 * handshake, but no client. A bridge uses it for a client at the far end of a cable. */
#ifndef CHICANE_PIPE_H
#define CHICANE_PIPE_H

#include <chicane/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_DEFAULT_PORT 7450

typedef struct chicane_pipe chicane_pipe;

typedef struct {
    /* "host", "host:port", "::1" or "[::1]:port". Each of a host's addresses is tried. */
    const char *address;
    const char *name;       /* Whose key to use, made on first use. */
    const chicane_key *key; /* Or this one, if not NULL. */
    /* The server must have this key. If NULL, its key is pinned on disk at first contact. */
    const chicane_key *server_key;
    bool accept_new_server_key; /* Pin whatever key it has now. */
    uint32_t timeout_ms;        /* For a handshake; 0 means 5 s, and 10 s is the most. */
} chicane_pipe_config;

/* A steady clock to pass as `now_us`. */
uint32_t chicane_now_us(void);

/* Whether `address` has one of those forms; `why` says if not. It looks nothing up. */
bool chicane_address_is_valid(const char *address, char *why, size_t why_bytes);

/* Looks the host up, which may block, and starts the handshake. Nothing after it blocks.
 * Returns NULL, with the cause in `why`, on failure. */
chicane_pipe *chicane_pipe_open(const chicane_pipe_config *config, char *why, size_t why_bytes);
void chicane_pipe_close(chicane_pipe *pipe);
/* Starts a new handshake, and so a new connection, in any state. */
void chicane_pipe_reopen(chicane_pipe *pipe);

/* Returns the size of the next message, or 0 when none waits. This also drives the handshake, so
 * call it at least every 100 ms while the pipe is opening. */
size_t chicane_pipe_receive(chicane_pipe *pipe, uint8_t message[CHICANE_MESSAGE_BYTES]);
/* Drops the message, as a network might, unless the pipe is open. */
void chicane_pipe_send(chicane_pipe *pipe, const uint8_t *message, size_t message_bytes);
/* The socket, to wait on: on Windows, a SOCKET. It stays the same for the pipe's whole life. */
int chicane_pipe_fd(const chicane_pipe *pipe);

/* An open pipe closes with CHICANE_REASON_TIMED_OUT after 15 s of silence. */
chicane_link_state chicane_pipe_state(const chicane_pipe *pipe);
chicane_reason chicane_pipe_reason(const chicane_pipe *pipe);
/* One line, such as "no answer from example.org:7450". */
const char *chicane_pipe_reason_text(const chicane_pipe *pipe);
/* The key that the server proved; false before it has. */
bool chicane_pipe_server_key(const chicane_pipe *pipe, chicane_key *key);
/* After CHICANE_REASON_SERVER_KEY_CHANGED: pins the new key and reopens. */
void chicane_pipe_accept_server_key(chicane_pipe *pipe);

#ifdef __cplusplus
}
#endif

#endif
