#include "server/store/write/thread.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

bool thread_start(worker_thread *thread, const char *name, void *run(void *), void *context,
                  char *why, size_t why_bytes)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&thread->id, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause)
        snprintf(why, why_bytes, "cannot start the thread %s: %s", name, strerror(cause));
    else
        pthread_setname_np(thread->id, name);
    return thread->started = !cause;
}

/* It polls, because ThreadSanitizer does not know that pthread_clockjoin_np joins. */
bool thread_join(worker_thread *thread, int64_t by_ms)
{
    while (thread->started && pthread_tryjoin_np(thread->id, NULL) != 0) {
        if (thread_now_ms() >= by_ms)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    thread->started = false;
    return true;
}

int64_t thread_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
