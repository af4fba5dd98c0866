/* What chicane-bot prints. */
#ifndef CLIENT_SDK_BOT_REPORT_H
#define CLIENT_SDK_BOT_REPORT_H

#include "client-sdk/bot/squad.h"

/* For a terminal: draws the running order of one car's room over the `*lines` drawn before. */
void report_order(const squad *cars, unsigned *lines);
/* A line for each saved lap from `*reported` on. */
void report_laps(const squad_totals *totals, size_t *reported);
void report_summary(const squad_totals *totals, bool spectating);
void report_json(const squad_totals *totals, bool spectating);

#endif
