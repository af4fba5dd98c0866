/* The daemon's vital signs, listed once for `chicanectl status`, /api/status and /metrics. */
#ifndef SERVER_DAEMON_REPORT_FIGURES_H
#define SERVER_DAEMON_REPORT_FIGURES_H

#include <jansson.h>

#include "server/core/records.h"

typedef struct race_daemon race_daemon;

typedef enum { FIGURE_GAUGE, FIGURE_COUNTER } figure_kind;

typedef struct {
    const char *name, *help; /* Constants. */
    figure_kind kind;
    uint64_t value;
} daemon_figure;

/* A copy, which any thread may read. */
typedef struct {
    daemon_figure items[48];
    size_t count;
    char store_fault[RECORD_TEXT_SIZE]; /* Empty while all is well. It may name a path. */
    char fleet_fault[RECORD_TEXT_SIZE]; /* Likewise. It may name hosts. */
} daemon_figures;

void figures_take(race_daemon *daemon, daemon_figures *figures);

static inline void figures_to_json(const daemon_figures *figures, json_t *object)
{
    for (const daemon_figure *one = figures->items; one < figures->items + figures->count; one++)
        json_object_set_new(object, one->name, json_integer((json_int_t)one->value));
}

#endif
