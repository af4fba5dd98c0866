/* The order on the road at the end of each lap, for templates/lap-chart.html. */
#ifndef SERVER_WEB_LAP_CHART_H
#define SERVER_WEB_LAP_CHART_H

#include "server/web/visit.h"

/* `race` has its "rows". NULL if there is nothing to draw. */
json_t *lap_chart_of(web_visit *visit, const json_t *race);

#endif
