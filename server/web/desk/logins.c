#include "server/web/desk/logins.h"

#include <pthread.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "server/core/base/memory.h"

struct desk_logins {
    pthread_mutex_t mutex;
    desk_login items[LOGINS_MAX];
    size_t count;
};

desk_logins *logins_create(void)
{
    desk_logins *self = memory_zeroed(sizeof *self);
    pthread_mutex_init(&self->mutex, NULL);
    return self;
}

void logins_destroy(desk_logins *self)
{
    if (!self)
        return;
    pthread_mutex_destroy(&self->mutex);
    sodium_memzero(self, sizeof *self);
    free(self);
}

static void make_secret(char secret[LOGIN_SECRET_SIZE])
{
    uint8_t bytes[LOGIN_SECRET_SIZE / 2];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(secret, LOGIN_SECRET_SIZE, bytes, sizeof bytes);
}

bool login_secret_matches(const char secret[LOGIN_SECRET_SIZE], const char *given)
{
    return given && strlen(given) == LOGIN_SECRET_SIZE - 1 &&
           sodium_memcmp(secret, given, LOGIN_SECRET_SIZE) == 0;
}

static void forget(desk_logins *self, desk_login *login)
{
    *login = self->items[--self->count];
}

/* What has ended is forgotten, so a clock that is put back cannot revive it. */
static void lock_at(desk_logins *self, int64_t now_unix_s)
{
    pthread_mutex_lock(&self->mutex);
    for (size_t i = self->count; i-- > 0;)
        if (self->items[i].ends_unix_s <= now_unix_s)
            forget(self, &self->items[i]);
}

static desk_login *holder_of(desk_logins *self, const char *secret, bool is_link)
{
    for (desk_login *login = self->items; login < self->items + self->count; login++)
        if (login->is_link == is_link && login_secret_matches(login->secret, secret))
            return login;
    return NULL;
}

bool logins_issue(desk_logins *self, const char *name, uint32_t lasts_s, int64_t now_unix_s,
                  desk_login *link)
{
    *link = (desk_login){.is_link = true,
                         .lasts_s = lasts_s,
                         .ends_unix_s = now_unix_s + MIN(lasts_s, LOGIN_LINK_LASTS_S)};
    snprintf(link->name, sizeof link->name, "%s", name);
    make_secret(link->secret);
    lock_at(self, now_unix_s);
    bool has_room = self->count < LOGINS_MAX;
    if (has_room)
        self->items[self->count++] = *link;
    pthread_mutex_unlock(&self->mutex);
    return has_room;
}

bool logins_find(desk_logins *self, const char *secret, bool is_link, int64_t now_unix_s,
                 desk_login *found)
{
    lock_at(self, now_unix_s);
    const desk_login *login = holder_of(self, secret, is_link);
    if (login)
        *found = *login;
    pthread_mutex_unlock(&self->mutex);
    return login != NULL;
}

bool logins_spend(desk_logins *self, const char *code, int64_t now_unix_s, desk_login *made)
{
    lock_at(self, now_unix_s);
    desk_login *login = holder_of(self, code, true);
    if (login) {
        login->is_link = false;
        login->ends_unix_s = now_unix_s + login->lasts_s;
        make_secret(login->secret);
        make_secret(login->form_token);
        *made = *login;
    }
    pthread_mutex_unlock(&self->mutex);
    return login != NULL;
}

void logins_end(desk_logins *self, const char *secret)
{
    pthread_mutex_lock(&self->mutex);
    desk_login *login = holder_of(self, secret, false);
    if (login)
        forget(self, login);
    pthread_mutex_unlock(&self->mutex);
}

size_t logins_revoke(desk_logins *self, const char *name, int64_t now_unix_s)
{
    lock_at(self, now_unix_s);
    size_t before = self->count;
    for (size_t i = self->count; i-- > 0;)
        if (!name || name_equal(self->items[i].name, name))
            forget(self, &self->items[i]);
    size_t ended = before - self->count;
    pthread_mutex_unlock(&self->mutex);
    return ended;
}

size_t logins_list(desk_logins *self, int64_t now_unix_s, desk_login all[LOGINS_MAX])
{
    lock_at(self, now_unix_s);
    size_t count = self->count;
    memcpy(all, self->items, count * sizeof *all);
    pthread_mutex_unlock(&self->mutex);
    return count;
}
