#include "server/ctl/columns.h"

#include <string.h>

static const struct {
    const char *key;
    column_kind kind;
} columns[] = {
    {"autopilot", COLUMN_FLAG},
    {"bot", COLUMN_FLAG},
    {"classified", COLUMN_FLAG},
    {"code_unused", COLUMN_FLAG},
    {"current", COLUMN_FLAG},
    {"dropped", COLUMN_FLAG},
    {"enrolled", COLUMN_FLAG},
    {"fastest_lap", COLUMN_FLAG},
    {"final", COLUMN_FLAG},
    {"has_proof", COLUMN_FLAG},
    {"has_replay", COLUMN_FLAG},
    {"interrupted", COLUMN_FLAG},
    {"on_board", COLUMN_FLAG},
    {"valid", COLUMN_FLAG},
    {"voided", COLUMN_FLAG},
    {"best_lap_ms", COLUMN_TIME},
    {"lap_ms", COLUMN_TIME},
    {"stopped_ms", COLUMN_TIME},
    {"lane_ms", COLUMN_TIME},
    {"last_lap_ms", COLUMN_TIME},
    {"record_ms", COLUMN_TIME},
    {"sector1_ms", COLUMN_TIME},
    {"sector2_ms", COLUMN_TIME},
    {"sector3_ms", COLUMN_TIME},
    {"total_ms", COLUMN_TIME},
    {"gap_ms", COLUMN_ADDED_TIME},
    {"penalty_ms", COLUMN_ADDED_TIME},
    {"at_ms", COLUMN_TIME},
    {"protested", COLUMN_FLAG},
    {"lost_ms", COLUMN_ADDED_TIME},
    {"other_lost_ms", COLUMN_ADDED_TIME},
    {"pole", COLUMN_FLAG},
    {"sign_ups", COLUMN_FLAG},
};

column_kind column_kind_of(const char *key)
{
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        if (strcmp(key, columns[i].key) == 0)
            return columns[i].kind;
    return COLUMN_PLAIN;
}
