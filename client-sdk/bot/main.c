/* chicane-bot: drives any number of cars with the pilot, through the public SDK alone. */
#include "client-sdk/bot/report.h"
#include "host/program.h"

#include <chicane/fleet.h>
#include <signal.h>
#include <stdio.h>

#define FRAME_US 200000
/* Cars that fall due within this of each other share one wake-up. */
#define LEAST_SLEEP_US 2000

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
    (void)signal_number;
    stopping = 1;
}

/* The SDK's clock wraps every 71 minutes. This extends it to 64 bits from an earlier reading. */
static uint64_t clock_after(uint64_t earlier_us)
{
    return earlier_us + (chicane_now_us() - (uint32_t)earlier_us);
}

static void sleep_until(uint64_t wake_us, uint64_t round_start_us)
{
    if (wake_us < round_start_us + LEAST_SLEEP_US)
        wake_us = round_start_us + LEAST_SLEEP_US;
    uint64_t now_us = clock_after(round_start_us);
    if (wake_us <= now_us)
        return;
    uint64_t wait_us = wake_us - now_us < FRAME_US ? wake_us - now_us : FRAME_US;
    host_sleep_us((uint32_t)wait_us);
}

static void drive(squad *cars, const bot_options *options)
{
    bool talks = !options->json && !options->quiet, live = talks && host_terminal_open();
    uint64_t now_us = chicane_now_us(), frame_us = now_us;
    uint64_t end_us =
        options->seconds > 0 ? now_us + (uint64_t)(options->seconds * 1e6) : UINT64_MAX;
    unsigned lines = 0;
    size_t laps_reported = 0;
    while (!stopping && now_us < end_us) {
        uint64_t next_us = squad_update(cars, now_us);
        if (live && now_us >= frame_us) {
            report_order(cars, &lines);
            frame_us = now_us + FRAME_US;
        } else if (talks && !live) {
            report_laps(&cars->totals, &laps_reported);
        }
        if (squad_is_done(cars))
            break;
        sleep_until(next_us, now_us);
        now_us = clock_after(now_us);
    }
    squad_leave(cars);
}

static int conclude(const squad_totals *totals, const bot_options *options)
{
    if (options->json)
        report_json(totals, options->spectate);
    else if (!options->quiet && totals->joined > 0)
        report_summary(totals, options->spectate);
    fflush(stdout);
    if (totals->failures > 1)
        fprintf(stderr, "chicane-bot: %s (%u cars failed)\n", totals->first_failure,
                totals->failures);
    else if (totals->failures > 0)
        fprintf(stderr, "chicane-bot: %s\n", totals->first_failure);
    else if (totals->joined == 0)
        fprintf(stderr, "chicane-bot: no answer from %s\n", options->address);
    return totals->failures > 0 || totals->joined == 0;
}

static bool go_to_nearest(bot_options *options, char *why, size_t why_bytes)
{
    static char nearest[CHICANE_ADDRESS_BYTES];
    if (chicane_fleet_nearest(options->address, nearest, why, why_bytes) != CHICANE_OK)
        return false;
    options->address = nearest;
    if (!options->json && !options->quiet)
        printf("The nearest server with room is at %s.\n", nearest);
    return true;
}

int main(int argc, char **argv)
{
    bot_options options = options_read(argc, argv);
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ); /* A frame of the running order appears at once. */

    char why[2 * CHICANE_TEXT_BYTES];
    squad cars = {0};
    int status = 1;
    if ((!options.nearest || go_to_nearest(&options, why, sizeof why)) &&
        host_allow_sockets(options.cars, why, sizeof why) &&
        squad_init(&cars, &options, why, sizeof why)) {
        drive(&cars, &options);
        status = conclude(&cars.totals, &options);
    } else {
        fprintf(stderr, "chicane-bot: %s\n", why);
    }
    squad_free(&cars);
    return status;
}
