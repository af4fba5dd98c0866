/* The threads that work beside the loop, for the store and the fleet. */
#ifndef SERVER_STORE_WRITE_THREAD_H
#define SERVER_STORE_WRITE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_t id;
    bool started;
} worker_thread;

/* The thread blocks all signals. */
bool thread_start(worker_thread *thread, const char *name, void *run(void *), void *context,
                  char *why, size_t why_bytes);
/* Waits until that time at most. True if it has ended, or never started. */
bool thread_join(worker_thread *thread, int64_t by_ms);
int64_t thread_now_ms(void);

#endif
