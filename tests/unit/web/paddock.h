/* A site on a simulated server that has just held a race, for the tests and the fuzzer.
 *
 * "red" and MARKUP_NAME have lapped in the room "open", with its event "sprint", and two bots have
 * joined "blue" for a race in "league", of the championship "cup". "hermit" has done both in the
 * private room "hideout", of the championship "hush". All are still connected. */
#ifndef TESTS_UNIT_WEB_PADDOCK_H
#define TESTS_UNIT_WEB_PADDOCK_H

#include "server/web/site.h"
#include "tests/sim/sim.h"

#define MARKUP_NAME "<script>\"'&{{root}}"
#define MARKUP_IN_URL "%3Cscript%3E%22%27%26%7B%7Broot%7D%7D"

typedef struct {
    sim *world;
    web_site *site;
    site_live live;
    site_response response; /* To the latest visit. */
    site_request headers;   /* Sent with every visit. */
    const char *folder, *games_folder;
    char logged[512];
} paddock;

/* Made on the first call, and removed when the process ends. */
paddock *paddock_open(void);

/* It starts with play/index.html and the installer. */
void paddock_add_game_file(const char *name, const char *text);

/* The query is split at & and =, and is not percent-decoded. Returns the body. */
const char *paddock_visit(const char *path_and_query);

#endif
