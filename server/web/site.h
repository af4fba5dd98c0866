/* The web pages, JSON API and metrics, with no socket in them: a request in, a response out. It
 * belongs to one thread. Outside the desk, it only reads and shows only what is public. */
#ifndef SERVER_WEB_SITE_H
#define SERVER_WEB_SITE_H

#include "common/secure/identity.h"
#include "host/host_and_port.h"
#include "server/core/league/servers.h"
#include "server/core/league/view.h"
#include "server/daemon/report/figures.h"
#include "server/web/desk/logins.h"

#define SITE_LOGIN_COOKIE "chicane_desk"

enum {
    SITE_MAX_ARGUMENTS = 16,
    SITE_MAX_TEXT_BYTES = 256,
    SITE_MAX_FORM_BYTES = 8192,
    SITE_MAX_WORDS = 128,
    SITE_PAGE_ROWS = 100,
    SITE_MAX_ROWS = 1000,
    SITE_QUERY_LIMIT_MS = 1000,
};

typedef struct web_site web_site;

typedef struct {
    league_view *view; /* LEAGUE_VIEW_PUBLIC */
    daemon_figures figures;
    char motd[CHAT_BYTES_MAX + 1];
    host_and_port game; /* Where players join. With no host, it is where they found the site. */
    uint64_t taken_ms;  /* On any steady clock. */
    int64_t unix_s;
    char site_url[SITE_MAX_TEXT_BYTES]; /* Or empty. */
    server_state state;
    json_t *fleet; /* The rows of a fleet_roll, which nobody may change; or NULL. */
} site_live;

typedef struct {
    const char *state_dir; /* Borrowed. The database is opened when it is first needed. */
    const char *games_dir; /* Borrowed. It may hold the folders play and windows. */
    identity_signer signer;
    bool is_in_fleet;
    void *context;
    /* Good until the next call. NULL once the server is stopping. */
    const site_live *(*live)(void *context);
    /* Gets the causes that a visitor is not told, since they may name a path. */
    void (*log)(void *context, const char *line);
    desk_logins *logins; /* Borrowed. */
    /* Runs a list of words, and returns a reply as the admin socket gives it. */
    json_t *(*command)(void *context, const char *actor, const json_t *words);
} site_setup;

/* Already percent-decoded. */
typedef struct {
    const char *path;
    struct {
        const char *name, *value;
    } arguments[SITE_MAX_ARGUMENTS];
    size_t argument_count;
    bool malformed; /* It had more arguments than fit, or a NUL in one. */
    const char *host, *accept_encoding, *if_none_match; /* Headers, or NULL. */
    const char *origin, *fetch_site;
    const char *login; /* The value of SITE_LOGIN_COOKIE, or NULL. */
    const char *form;  /* The body of a POST, still encoded. NULL for any other method. */
} site_request;

typedef struct {
    unsigned status;
    const char *type, *security_policy;
    bool never_changes;
    bool is_secret; /* No cache may keep it. */
    char cookie[128];
    bool allows_other_origins;
    char file_name[48]; /* Of a download. */
    char *body, *next;  /* `next` is the following page's query, or NULL. */
    size_t body_bytes;
    char *location; /* Of a redirection, or NULL. */
    struct {
        bool is_open; /* Then it is sent in place of the body. */
        bool is_gzip;
        int fd;
        uint64_t bytes;
        char etag[64];
    } file;
} site_response;

web_site *site_create(const site_setup *setup);
void site_destroy(web_site *site);

/* Whether the path is the desk's, which alone takes a POST. */
bool site_is_desk(const char *path);
/* Whether other sites' scripts may read it. The status is for the admin, as /metrics is. */
bool site_is_public_api(const char *path);
/* Whether an Origin header, which may be NULL, names the site of a server in the fleet. */
bool site_is_of_fleet(web_site *site, const char *origin);

/* False, with nothing to free, only when memory has run out. */
bool site_respond(web_site *site, const site_request *request, site_response *response);
void site_response_free(site_response *response);

#endif
