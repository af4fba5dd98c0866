#include "server/push/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 5, STACK_BYTES = 1 << 20, LINE_BYTES = 512 };

static void begin(void *context)
{
    push_worker *self = context;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    /* The game comes first. On Linux this lowers only the calling thread. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    self->run(self->context);
    store_close(self->db);
}

bool worker_start(push_worker *self, push_setup setup, void (*run)(void *context), void *context)
{
    *self = (push_worker){.setup = setup,
                          .run = run,
                          .context = context,
                          .wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (self->wake_fd < 0)
        return false;
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    int failure = uv_thread_create_ex(&self->thread, &options, begin, self);
    if (failure) {
        close(self->wake_fd);
        errno = -failure;
    }
    return !failure;
}

void worker_wake(push_worker *self)
{
    eventfd_write(self->wake_fd, 1);
}

void worker_stop(push_worker *self)
{
    self->stopping = true;
    worker_wake(self);
    uv_thread_join(&self->thread);
    close(self->wake_fd);
}

void worker_clear_wake(push_worker *self)
{
    eventfd_read(self->wake_fd, &(eventfd_t){0});
}

uint64_t worker_now_ms(void)
{
    return uv_hrtime() / 1000000;
}

void worker_log(const push_worker *self, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    self->setup.log(line);
}

static bool note_outcome(push_worker *self, bool succeeded, const char *why)
{
    if (!succeeded && !self->is_failing)
        worker_log(self, "events wait, because the database cannot be read: %s", why);
    self->is_failing = !succeeded;
    return succeeded;
}

static bool is_connected(push_worker *self)
{
    char why[LINE_BYTES];
    if (self->db)
        return true;
    self->db = store_open(self->setup.state_dir, STORE_READ, why, sizeof why);
    return note_outcome(self, self->db != NULL, why);
}

bool worker_find_end(push_worker *self, int64_t *end)
{
    return is_connected(self) &&
           note_outcome(self, feed_find_end(self->db, end), store_why(self->db));
}

bool worker_read(push_worker *self, int64_t *place, unsigned types, feed_visitor *visit,
                 void *context)
{
    return is_connected(self) &&
           note_outcome(self, feed_read(self->db, place, types, visit, context),
                        store_why(self->db));
}
