/* A site on a simulated server that has just held a race, for the tests and the fuzzer.
 *
 * "red" and MARKUP_NAME have lapped in the room "open", with its event "sprint", and two bots have
 * joined "blue" for a race in "league", of the championship "cup". "hermit" has done both in the
 * private room "hideout", of the championship "hush". All are still connected. The room "season"
 * has two rounds to come, and blue drives for MARKUP_TEAM. */
#ifndef TESTS_UNIT_WEB_PADDOCK_H
#define TESTS_UNIT_WEB_PADDOCK_H

#include "server/web/site.h"
#include "tests/sim/sim.h"

#define MARKUP_NAME "<script>\"'&{{root}}"
#define MARKUP_IN_URL "%3Cscript%3E%22%27%26%7B%7Broot%7D%7D"
#define PADDOCK_UNIX_S 1800000000 /* 15 January 2027 */
#define MARKUP_SEASON "<script>s"
#define MARKUP_ROUND "<script>a,b;c\\ 日本語日本"
#define MARKUP_TEAM "<script>\"t"

typedef struct {
    sim *world;
    web_site *site;
    site_live live;
    site_response response; /* To the latest visit. */
    site_request headers;   /* Sent with every visit. */
    const char *folder, *games_folder;
    char logged[512];
    desk_logins *logins;
    char commands[1024]; /* Those that changed something, a line each: the actor, and the words. */
} paddock;

/* Made on the first call, and removed when the process ends. */
paddock *paddock_open(void);
/* In its place until paddock_close, a server on which nobody has driven. */
sim *paddock_open_empty(const char *own_config);
void paddock_close(void);

/* It starts with play/index.html and the installer. */
void paddock_add_game_file(const char *name, const char *text);

/* The query is split at & and =, and is not percent-decoded. Returns the body. */
const char *paddock_visit(const char *path_and_query);

#endif
