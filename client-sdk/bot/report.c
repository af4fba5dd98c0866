#include "client-sdk/bot/report.h"

#include "host/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NAME_COLUMNS 16
#define PROGRESS_COLUMNS 14
#define FRAME_LINES 4 /* Two headings, the cursor's line and one to spare. */
#define END_LINE "\033[K\n"

typedef struct {
    char text[CHICANE_TIME_BYTES];
} time_text;

static time_text time_or_blank(uint32_t time_ms)
{
    time_text written = {""};
    if (time_ms > 0)
        chicane_format_time(time_ms, written.text);
    return written;
}

static void print_heading(const chicane_race *race)
{
    static const char *const phases[] = {"waiting for drivers", "on the grid", "running",
                                         "chequered flag", "results"};
    chicane_session session;
    chicane_race_session(race, &session);
    printf("%s at %s: %s, %s", session.room, session.track, chicane_session_kind_text(session.kind),
           phases[session.phase]);
    const chicane_standing *leader = chicane_race_standing(race, 0);
    if (session.phase == CHICANE_PHASE_GRID)
        printf("  %.*s", 2 * session.lights, "* * * * * ");
    else if (session.phase == CHICANE_PHASE_RUNNING && session.laps > 0 && leader)
        printf(", lap %d of %d", leader->laps + (leader->laps < session.laps), session.laps);
    else if (session.phase != CHICANE_PHASE_RESULTS && session.remaining_ms >= 0)
        printf(", %d:%02d left", session.remaining_ms / 60000, session.remaining_ms / 1000 % 60);
    printf(END_LINE "Pos  %-*s Laps       Gap      Last      Best km/h" END_LINE, NAME_COLUMNS,
           "Driver");
}

static void print_name(const char *name)
{
    int columns = 0;
    for (; *name; name++) {
        bool starts_character = (*name & 0xC0) != 0x80;
        if (starts_character && columns == NAME_COLUMNS)
            break;
        columns += starts_character;
        putchar(*name);
    }
    printf("%*s", NAME_COLUMNS - columns, "");
}

static void print_row(chicane_race *race, const chicane_standing *row)
{
    static const char *const statuses[] = {"", "finished", "unfinished", "retired", "disqualified"};
    char gap[CHICANE_TIME_BYTES + 8] = "";
    if (row->laps_behind > 0)
        snprintf(gap, sizeof gap, "+%d lap%s", row->laps_behind, row->laps_behind > 1 ? "s" : "");
    else if (row->gap_ms > 0)
        snprintf(gap, sizeof gap, "+%.3f", row->gap_ms / 1000.0);
    printf("%3d  ", row->position);
    print_name(row->name);
    printf(" %4d %9s %9s %9s", row->laps, gap, time_or_blank(row->last_lap_ms).text,
           time_or_blank(row->best_lap_ms).text);

    chicane_pose pose;
    if (row->status != CHICANE_RUNNING || !chicane_race_pose(race, row->car, &pose)) {
        printf("       %s" END_LINE, statuses[row->status]);
        return;
    }
    char progress[PROGRESS_COLUMNS + 1] = "";
    memset(progress, '.', PROGRESS_COLUMNS);
    int64_t length_m_q16 = chicane_track_length_m_q16(chicane_race_track(race));
    progress[pose.along_m_q16 * (int64_t)PROGRESS_COLUMNS / length_m_q16 % PROGRESS_COLUMNS] = 'o';
    printf(" %4.0f  %s" END_LINE, pose.speed_m_s_q16 * 3.6 / CHICANE_METRE, progress);
}

static chicane_race *race_to_show(const squad *cars)
{
    for (unsigned i = 0; i < cars->launched; i++) {
        chicane_udp *udp = cars->cars[i].udp;
        if (udp && chicane_client_state(chicane_udp_client(udp)) == CHICANE_IN_ROOM)
            return chicane_udp_race(udp);
    }
    return NULL;
}

void report_order(const squad *cars, unsigned *lines)
{
    chicane_race *race = race_to_show(cars);
    if (!race)
        return;
    unsigned window_rows = host_terminal_rows();
    unsigned rows = chicane_race_standing_count(race);
    if (window_rows > FRAME_LINES && rows + FRAME_LINES > window_rows)
        rows = window_rows - FRAME_LINES;
    if (*lines > 0)
        printf("\r\033[%uA", *lines);
    printf("\033[?7l"); /* A line that wrapped would spoil the count. */
    print_heading(race);
    for (unsigned i = 0; i < rows; i++)
        print_row(race, chicane_race_standing(race, i));
    printf("\033[J\033[?7h");
    fflush(stdout);
    *lines = rows + 2;
}

void report_laps(const squad_totals *totals, size_t *reported)
{
    if (*reported == totals->lap_count)
        return;
    for (; *reported < totals->lap_count; ++*reported) {
        const squad_lap *lap = &totals->laps[*reported];
        if (!lap->lap_id) {
            printf("%s: %s\n", lap->driver, time_or_blank(lap->lap_ms).text);
            continue;
        }
        printf("%s: lap %" PRIu64 " saved, %s%s", lap->driver, lap->lap_id,
               time_or_blank(lap->lap_ms).text, lap->valid ? "" : ", invalid");
        printf(lap->rank ? ", rank %u\n" : "\n", lap->rank);
    }
    fflush(stdout);
}

static double mean_speed_m_s(const squad_totals *totals)
{
    return totals->speed_samples ? totals->speed_sum_m_s / (double)totals->speed_samples : 0;
}

void report_summary(const squad_totals *totals, bool spectating)
{
    if (spectating) {
        printf("%u spectator%s, %u lap%s seen\n", totals->joined, totals->joined == 1 ? "" : "s",
               (unsigned)totals->lap_count, totals->lap_count == 1 ? "" : "s");
        return;
    }
    printf("%u car%s, %zu lap%s saved, mean speed %.0f km/h, %.2f%% of controls late\n",
           totals->joined, totals->joined == 1 ? "" : "s", totals->lap_count,
           totals->lap_count == 1 ? "" : "s", mean_speed_m_s(totals) * 3.6,
           totals->ticks ? 100.0 * (double)totals->late_inputs / (double)totals->ticks : 0);
}

/* The SDK's text holds no control characters, so these two are all that JSON needs escaped. */
static void print_json_text(const char *text)
{
    putchar('"');
    for (; *text; text++)
        printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    putchar('"');
}

void report_json(const squad_totals *totals, bool spectating)
{
    printf("{\"cars\": %u, \"disconnects\": %u, \"mean_speed_m_s\": %.2f, \"ticks\": %" PRIu64
           ", \"snapshots\": %" PRIu64 ", \"late_inputs\": %" PRIu64 ", \"corrections\": %" PRIu64
           ", \"bytes_in\": %" PRIu64 ", \"bytes_out\": %" PRIu64 ", \"laps\": [%s",
           totals->joined, totals->disconnects, mean_speed_m_s(totals), totals->ticks,
           totals->snapshots, totals->late_inputs, totals->corrections, totals->bytes_in,
           totals->bytes_out, spectating ? "], \"laps_seen\": [" : "");
    for (size_t i = 0; i < totals->lap_count; i++) {
        const squad_lap *lap = &totals->laps[i];
        printf("%s{\"driver\": ", i ? ", " : "");
        print_json_text(lap->driver);
        if (spectating)
            printf(", \"lap_ms\": %u}", lap->lap_ms);
        else
            printf(", \"lap_id\": %" PRIu64 ", \"lap_ms\": %u, \"valid\": %s}", lap->lap_id,
                   lap->lap_ms, lap->valid ? "true" : "false");
    }
    puts("]}");
}
