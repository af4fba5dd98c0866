/* A race's result, as its own page, its round's and the desk show it. */
#ifndef SERVER_WEB_RESULTS_H
#define SERVER_WEB_RESULTS_H

#include "server/web/visit.h"

/* Gives a row of LISTING_RACES its "rows" and "decisions". */
void results_add(web_visit *visit, json_t *race);
/* That row, with those. Fails the visit if there is no such race. */
json_t *results_of_race(web_visit *visit, int64_t race_id);
void results_add_incidents(web_visit *visit, json_t *race);
/* Sets "stoppers": each car that stopped, with its "stints". */
void results_add_stints(web_visit *visit, json_t *race);
/* Sets "qualifying" in `page`: the round's sessions, each with its "rows". */
void results_add_qualifying(web_visit *visit, json_t *page, int64_t round_id);

#endif
