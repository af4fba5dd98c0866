/* The admins' pages, under /desk. They change nothing themselves: each form is a command, in the
 * words of chicanectl and of chat, which the daemon runs in the name of whoever is logged in. */
#ifndef SERVER_WEB_DESK_DESK_H
#define SERVER_WEB_DESK_DESK_H

#include "server/web/visit.h"

/* Every request under /desk passes here first. False if it has been refused. */
bool desk_admit(web_visit *visit, bool needs_login);

/* The reply, as from the admin socket. Takes over `words`. */
json_t *desk_ask(web_visit *visit, json_t *words);
/* Adds what all of the desk's pages show. Takes over `page`. */
void desk_send_page(web_visit *visit, const char *template_name, json_t *page);

web_handler desk_login_page, desk_log_in, desk_log_out, desk_run;
web_handler desk_night, desk_entries, desk_stewards, desk_race, desk_log, desk_replay;

#endif
