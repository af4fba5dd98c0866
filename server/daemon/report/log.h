/* The daemon's log on standard error. A thread of its own does the writing, so a paused terminal
 * or a slow journal cannot delay a tick. */
#ifndef SERVER_DAEMON_REPORT_LOG_H
#define SERVER_DAEMON_REPORT_LOG_H

#include <syslog.h>

void log_start(void);
/* From any thread. `priority` is LOG_ERR, LOG_WARNING or LOG_INFO. */
__attribute__((format(printf, 2, 3))) void log_line(int priority, const char *format, ...);
/* Waits a short while for what is queued to be written. */
void log_stop(void);

#endif
