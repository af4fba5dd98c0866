/* Who may use the desk. A login begins as a one-time link, and belongs to the browser that spends
 * it. They are kept only in memory, and any thread may call these. */
#ifndef SERVER_WEB_DESK_LOGINS_H
#define SERVER_WEB_DESK_LOGINS_H

#include <stdint.h>

#include "server/core/base/names.h"

enum {
    LOGINS_MAX = 64,
    LOGIN_SECRET_SIZE = 33, /* 128 bits in hexadecimal. */
    LOGIN_LINK_LASTS_S = 3600,
    LOGIN_USUAL_S = 12 * 3600,
    LOGIN_LONGEST_S = 30 * 24 * 3600
};

typedef struct {
    char name[NAME_SIZE];
    bool is_link;                       /* Nobody has spent it yet. */
    char secret[LOGIN_SECRET_SIZE];     /* The link's code, and after that the browser's cookie. */
    char form_token[LOGIN_SECRET_SIZE]; /* In each form, where no other site can read it. */
    uint32_t lasts_s;                   /* From when the link is spent. */
    int64_t ends_unix_s;
} desk_login;

typedef struct desk_logins desk_logins;

desk_logins *logins_create(void);
void logins_destroy(desk_logins *self);

/* False if there are LOGINS_MAX already. */
bool logins_issue(desk_logins *self, const char *name, uint32_t lasts_s, int64_t now_unix_s,
                  desk_login *link);
bool logins_find(desk_logins *self, const char *secret, bool is_link, int64_t now_unix_s,
                 desk_login *found);
/* Turns a link into a login with a new secret. */
bool logins_spend(desk_logins *self, const char *code, int64_t now_unix_s, desk_login *made);
void logins_end(desk_logins *self, const char *secret);
/* Ends the links and logins of a name, or with NULL all of them. Returns how many. */
size_t logins_revoke(desk_logins *self, const char *name, int64_t now_unix_s);
size_t logins_list(desk_logins *self, int64_t now_unix_s, desk_login all[LOGINS_MAX]);

/* In constant time. `given` may be NULL. */
bool login_secret_matches(const char secret[LOGIN_SECRET_SIZE], const char *given);

#endif
