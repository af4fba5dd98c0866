/* What systemd is told. Without libsystemd, or outside a unit, these do nothing. */
#ifndef SERVER_DAEMON_REPORT_SERVICE_H
#define SERVER_DAEMON_REPORT_SERVICE_H

#include <uv.h>

/* The watchdog is fed from the loop, so a stuck tick starves it. */
void service_ready(uv_loop_t *loop, uv_timer_t *watchdog);
void service_stopping(void);

#endif
