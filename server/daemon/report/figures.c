#include "server/daemon/report/figures.h"

#include <string.h>

#include "server/daemon/daemon.h"

enum { FLEET_FIGURES = 5 };

static void add_fleet(fleet *link, daemon_figures *figures)
{
    fleet_health health;
    fleet_health_read(link, &health);
    const daemon_figure all[] = {
        {"fleet_connected", "1 while PostgreSQL answers", FIGURE_GAUGE, health.is_connected},
        {"fleet_lag_ms", "Time since this server was in step with its fleet", FIGURE_GAUGE,
         health.lag_ms},
        {"fleet_unsent", "Batches of its own that the fleet lacks", FIGURE_GAUGE, health.unsent},
        {"fleet_behind", "Batches of the fleet's that it lacks", FIGURE_GAUGE, health.behind},
        {"fleet_rebuilds", "Snapshots of the fleet loaded", FIGURE_COUNTER, health.rebuilds},
    };
    _Static_assert(sizeof all / sizeof *all == FLEET_FIGURES, "there is room for each");
    memcpy(figures->items + figures->count, all, sizeof all);
    figures->count += FLEET_FIGURES;
    memcpy(figures->fleet_fault, health.fault, sizeof health.fault);
}

void figures_take(race_daemon *daemon, daemon_figures *figures)
{
    const server_counters *link = server_counted(daemon->core);
    const ticker *beat = &daemon->ticker;
    gateway_figures web = daemon->browsers ? gateway_count(daemon->browsers) : (gateway_figures){0};
    writer_health saving;
    writer_health_read(daemon->writer, &saving);
    drain_facts drain = league_drain_facts(server_league(daemon->core, ticker_now()));
    const figure_kind gauge = FIGURE_GAUGE, counter = FIGURE_COUNTER;
    const daemon_figure all[] = {
        {"uptime_seconds", "Time since the start", gauge,
         (ticker_now().monotonic_ms - daemon->started_ms) / 1000},
        {"clients", "Connections", gauge, link->clients},
        {"browsers", "Open WebSockets", gauge, web.browsers},
        {"data_channels", "Browsers that have a data channel", gauge, web.channels},
        {"browser_refusals", "WebSockets closed for a limit", counter, web.refusals},
        {"ticks", "Ticks run", counter, link->ticks},
        {"missed_ticks", "Ticks begun after the next was due", counter, beat->missed_ticks},
        {"load_percent", "Share of the time that ticks take", gauge, beat->load_per_mille / 10},
        {"busy", "1 while new drivers are refused for load", gauge, beat->busy},
        {"draining", "1 while the server takes no new drivers or races", gauge, drain.is_draining},
        {"drained", "1 once a drain has emptied the server", gauge, drain.is_done},
        {"datagrams_in", "Datagrams received", counter, link->datagrams_in},
        {"datagrams_out", "Datagrams sent", counter, link->datagrams_out},
        {"received_bytes", "UDP payload received", counter, link->bytes_in},
        {"sent_bytes", "UDP payload sent", counter, link->bytes_out},
        {"overflowed", "Datagrams lost to a full receive buffer", counter,
         ports_overflowed(&daemon->ports) + web.dropped},
        {"unsent", "Datagrams that the kernel would not send", counter, daemon->datagrams.unsent},
        {"rejected", "Datagrams that were junk, forged or replayed", counter,
         link->rejected + web.rejected},
        {"rate_limited", "Requests put off by a limit", counter, link->rate_limited},
        {"handshakes", "Handshakes", counter, link->handshakes},
        {"refusals", "Clients refused", counter, link->refusals},
        {"timeouts", "Clients that fell silent", counter, link->timeouts},
        {"address_changes", "Clients that moved to another address", counter,
         link->address_changes},
        {"queries", "Pings answered", counter, link->queries},
        {"controls", "Ticks driven by clients", counter, link->controls},
        {"late_controls", "Controls that had to be guessed", counter, link->late_controls},
        {"snapshots", "Snapshots sent", counter, link->snapshots},
        {"exact_states", "Snapshots that carried a correction", counter, link->exact_states},
        {"laps_saved", "Laps committed to the database", counter, saving.laps_saved},
        {"store_failing", "1 while the database cannot be written", gauge, saving.fault[0] != 0},
        {"store_damaged", "1 once the database is found to be damaged", gauge, saving.damaged},
        {"store_queued_records", "Records waiting to be saved", gauge, saving.queued_records},
        {"store_queued_bytes", "Size of the records waiting", gauge, saving.queued_bytes},
        {"store_failed_commits", "Attempts to save that failed", counter, saving.failed_commits},
        {"store_proofs_shed", "Proofs dropped from a nearly full queue", counter,
         saving.proofs_shed},
        {"store_records_lost", "Records dropped from a full queue", counter, saving.records_lost},
    };
    _Static_assert(sizeof all + FLEET_FIGURES * sizeof *all <= sizeof figures->items,
                   "every figure fits");
    memcpy(figures->items, all, sizeof all);
    figures->count = sizeof all / sizeof *all;
    memcpy(figures->store_fault, saving.fault, sizeof saving.fault);
    figures->fleet_fault[0] = '\0';
    if (daemon->fleet)
        add_fleet(daemon->fleet, figures);
}
