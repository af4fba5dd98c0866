/* The admin socket. A call is one line, a JSON array of words, and so is its reply:
 * {"ok": bool, "message": text, "data": anything}. */
#ifndef SERVER_DAEMON_CONTROL_ADMIN_H
#define SERVER_DAEMON_CONTROL_ADMIN_H

#include <jansson.h>
#include <limits.h>
#include <stdbool.h>
#include <uv.h>

typedef struct race_daemon race_daemon;
typedef struct admin_call admin_call;

enum { ADMIN_MAX_CALLS = 32 };

typedef struct {
    race_daemon *daemon;
    uv_pipe_t listener;
    char path[PATH_MAX]; /* Empty until it is bound. */
    bool has_group;
    gid_t group;
    admin_call *calls[ADMIN_MAX_CALLS];
} admin_socket;

bool admin_open(admin_socket *self, race_daemon *daemon, char *why, size_t why_bytes);
/* Besides root and the daemon's own user, lets in the members of this group (NULL for none). */
void admin_allow_group(admin_socket *self, const char *group);
void admin_close(admin_socket *self);

/* Every call that reaches dispatch_command gets exactly one of these three replies. */

/* Takes over `data`, which may be NULL. */
void admin_reply(admin_call *call, bool ok, const char *message, json_t *data);
/* Success, with data that `make` builds from `source` on a worker thread. */
typedef json_t *admin_data_maker(void *source);
void admin_reply_made(admin_call *call, admin_data_maker *make, void *source);
/* A writer_reply. */
void admin_reply_line(void *call, const char *json_line);

#endif
