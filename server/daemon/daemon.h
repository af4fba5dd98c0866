/* The running daemon: the server core joined to its sockets, its store and the service manager.
 * Everything here belongs to the thread that runs the loop. */
#ifndef SERVER_DAEMON_DAEMON_H
#define SERVER_DAEMON_DAEMON_H

#include "server/daemon/control/admin.h"
#include "server/daemon/control/chores.h"
#include "server/daemon/control/reload.h"
#include "server/daemon/fleet/bulletin.h"
#include "server/daemon/http.h"
#include "server/daemon/options.h"
#include "server/daemon/ticker.h"
#include "server/fleet/fleet.h"
#include "server/push/webhooks.h"
#include "server/store/files/state.h"
#include "server/store/write/writer.h"

enum { DAEMON_WHY_BYTES = 1024 };

struct race_daemon {
    const daemon_options *options;
    settings *settings;
    char state_dir[PATH_MAX];
    uint64_t started_ms;

    uv_loop_t loop;
    uv_signal_t signals[3];
    wakeup store_woke, browsers_woke;
    uv_timer_t watchdog;

    server *core; /* NULL once it is stopping. */
    writer *writer;
    fleet *fleet;                       /* NULL for a single server. */
    bulletin *bulletin;                 /* Likewise. */
    char store_fault[RECORD_TEXT_SIZE]; /* As last logged. */
    game_ports ports;
    batches datagrams;
    gateway *browsers; /* NULL while the web pages are off. */
    ticker ticker;
    admin_socket admin;
    http_service http;
    webhooks *webhooks; /* NULL until one is configured. */
    reloader reloader;
    chore_list chores;
};

/* Serves until SIGTERM or SIGINT. Takes over `read`. */
bool daemon_run(const daemon_options *options, settings *read, const char *state_dir, char *why,
                size_t why_bytes);

push_setup daemon_push_setup(const race_daemon *self);

/* Takes over `fresh`, whose tracks are loaded. */
void daemon_apply_settings(race_daemon *self, settings *fresh);

#endif
