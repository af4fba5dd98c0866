/* The thread that reads the whole database for damage: at the start, once a day, and whenever
 * another program may have written to it. Otherwise it sleeps. */
#include <poll.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/store/files/state.h"
#include "server/store/spool/spool.h"
#include "server/store/write/writer_threads.h"

enum {
    CHECK_EVERY_MS = 24 * 60 * 60 * 1000,
    REST_PER_CHECK = 50, /* However often it is prompted, it checks for 2% of the time at most. */
    NICENESS = 10,
    SETTLE_MS = 50, /* One checkpoint is hundreds of events. */
};

/* -1 if the system will give no more of these, which leaves the daily check. */
static int watch_file(const char *folder)
{
    char path[PATH_MAX];
    state_path(folder, STATE_DATABASE, path);
    int events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (events >= 0)
        inotify_add_watch(events, path, IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE_SELF);
    return events;
}

/* The daemon never closes the file while it runs, so a writer that did is someone else. */
static bool a_writer_closed(int events)
{
    bool closed = false;
    struct inotify_event batch[64]; /* Those of one file carry no name. */
    for (ssize_t bytes; (bytes = read(events, batch, sizeof batch)) > 0;)
        for (size_t i = 0; i < (size_t)bytes / sizeof *batch; i++)
            closed |= (batch[i].mask & (IN_CLOSE_WRITE | IN_Q_OVERFLOW)) != 0;
    return closed;
}

void *writer_watch_loop(void *context)
{
    writer *self = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    damage_lookout lookout = self->watch.lookout;
    struct pollfd waits[] = {{self->watch.stop_event, POLLIN, 0},
                             {watch_file(lookout.folder), POLLIN, 0}};
    int64_t due_ms = 0, rested_ms = 0;
    const char *damage = NULL;
    while (!damage && !self->stopping) {
        if (a_writer_closed(waits[1].fd))
            due_ms = rested_ms;
        /* The disk may have more to spare than it had at the start. */
        spool_reserve(lookout.folder, self->writes.queue.most_bytes);
        int64_t began_ms = thread_now_ms();
        damage = damage_look(&lookout, began_ms >= due_ms);
        int64_t now_ms = thread_now_ms();
        if (began_ms >= due_ms) {
            rested_ms = now_ms + (now_ms - began_ms) * REST_PER_CHECK;
            due_ms = now_ms + CHECK_EVERY_MS;
        }
        if (!damage && poll(waits, 1, SETTLE_MS) == 0)
            poll(waits, 2, (int)MIN(MAX(due_ms - now_ms, 0), CHECK_EVERY_MS));
    }
    if (waits[1].fd >= 0)
        close(waits[1].fd);
    pthread_mutex_lock(&self->mutex);
    if (damage)
        writer_note_damage(self, damage);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}
