#include "server/daemon/report/service.h"

#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>

static void feed_watchdog(uv_timer_t *timer)
{
    (void)timer;
    sd_notify(0, "WATCHDOG=1");
}

void service_ready(uv_loop_t *loop, uv_timer_t *watchdog)
{
    uint64_t limit_us;
    if (sd_watchdog_enabled(0, &limit_us) > 0 && uv_timer_init(loop, watchdog) == 0)
        uv_timer_start(watchdog, feed_watchdog, 0, limit_us / 3000 + 1);
    sd_notify(0, "READY=1");
}

void service_stopping(void)
{
    sd_notify(0, "STOPPING=1");
}

#else

void service_ready(uv_loop_t *loop, uv_timer_t *watchdog)
{
    (void)loop, (void)watchdog;
}

void service_stopping(void)
{
}

#endif
