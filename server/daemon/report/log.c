#include "server/daemon/report/log.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

#include "server/core/base/names.h"
#include "server/core/base/utc.h"

enum { BUFFER_BYTES = 256 << 10, LINE_BYTES = 1024, STOP_WAIT_NS = 400000000 };

static struct {
    uv_mutex_t lock;
    uv_cond_t changed;
    uv_thread_t thread;
    char buffers[2][BUFFER_BYTES]; /* One fills while the other is written. */
    size_t filling, filled_bytes, dropped_lines;
    bool to_journal, stopping, stopped;
} queue;

static void write_lines(void *unused)
{
    (void)unused;
    uv_mutex_lock(&queue.lock);
    while (queue.filled_bytes || !queue.stopping) {
        if (!queue.filled_bytes) {
            uv_cond_wait(&queue.changed, &queue.lock);
            continue;
        }
        const char *text = queue.buffers[queue.filling];
        size_t text_bytes = queue.filled_bytes, dropped_lines = queue.dropped_lines;
        queue.filling = !queue.filling;
        queue.filled_bytes = queue.dropped_lines = 0;
        uv_mutex_unlock(&queue.lock);
        fwrite(text, 1, text_bytes, stderr);
        if (dropped_lines)
            fprintf(stderr, "%zu log lines dropped: nothing was reading them\n", dropped_lines);
        uv_mutex_lock(&queue.lock);
    }
    queue.stopped = true;
    uv_cond_broadcast(&queue.changed);
    uv_mutex_unlock(&queue.lock);
}

void log_start(void)
{
    queue.to_journal = getenv("JOURNAL_STREAM") != NULL && getenv("NOTIFY_SOCKET") != NULL;
    if (uv_mutex_init(&queue.lock) || uv_cond_init(&queue.changed) ||
        uv_thread_create(&queue.thread, write_lines, NULL))
        abort();
}

void log_line(int priority, const char *format, ...)
{
    char printable[LINE_BYTES], stamp[32];
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(printable, sizeof printable, format, arguments);
    va_end(arguments);

    /* The journal keeps the time itself, and reads a priority from the start of the line. */
    char now[UTC_TEXT_SIZE];
    if (queue.to_journal)
        snprintf(stamp, sizeof stamp, "<%d>", priority);
    else
        snprintf(stamp, sizeof stamp, "%.20s ", utc_text(time(NULL), now));

    uv_mutex_lock(&queue.lock);
    size_t room_bytes = BUFFER_BYTES - queue.filled_bytes;
    size_t line_bytes = (size_t)snprintf(queue.buffers[queue.filling] + queue.filled_bytes,
                                         room_bytes, "%s%s\n", stamp, printable);
    if (line_bytes < room_bytes)
        queue.filled_bytes += line_bytes;
    else
        queue.dropped_lines++;
    uv_cond_broadcast(&queue.changed);
    uv_mutex_unlock(&queue.lock);
}

void log_stop(void)
{
    uv_mutex_lock(&queue.lock);
    queue.stopping = true;
    uv_cond_broadcast(&queue.changed);
    while (!queue.stopped && uv_cond_timedwait(&queue.changed, &queue.lock, STOP_WAIT_NS) == 0)
        continue;
    bool stopped = queue.stopped;
    uv_mutex_unlock(&queue.lock);
    if (stopped)
        uv_thread_join(&queue.thread);
}
