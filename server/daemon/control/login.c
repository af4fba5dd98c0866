#include "server/daemon/control/login.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "server/core/base/amounts.h"
#include "server/core/base/json_values.h"
#include "server/daemon/daemon.h"
#include "server/daemon/report/log.h"

typedef struct {
    race_daemon *daemon;
    admin_call *call;
    const char *actor;
    const char *const *words;
    size_t count;
    int64_t now_unix_s;
} request;

static void note(const request *given, const char *name)
{
    record item = {.kind = RECORD_LOG, .log.at_unix_ms = ticker_now().unix_ms};
    text_copy_printable(item.log.actor, sizeof item.log.actor, given->actor);
    text_copy_printable(item.log.action, sizeof item.log.action, given->words[0]);
    text_copy_printable(item.log.subject, sizeof item.log.subject, name);
    writer_submit(given->daemon->writer, &item);
    log_line(LOG_INFO, "%s: %s %s", item.log.actor, item.log.action, item.log.subject);
}

/* Without `site_url`, the pages are taken to be reached with no proxy. */
static json_t *link_to(const race_daemon *daemon, const char *code)
{
    const settings *rules = daemon->settings;
    const socket_address *address = &daemon->http.address;
    char place[sizeof rules->public_address.host] = "";
    if (rules->site_url)
        return json_sprintf("%sdesk/login?code=%s", rules->site_url, code);
    if (!address_is_wildcard(address)) {
        address_format(address, place);
        return json_sprintf("http://%s/desk/login?code=%s", place, code);
    }
    memcpy(place, rules->public_address.host, sizeof place);
    if (!place[0])
        gethostname(place, sizeof place - 1);
    return json_sprintf(strchr(place, ':') ? "http://[%s]:%u/desk/login?code=%s"
                                           : "http://%s:%u/desk/login?code=%s",
                        place, address_port(address), code);
}

static void issue(const request *given)
{
    const char *name = given->words[1];
    amount term = {.seconds = LOGIN_USUAL_S};
    desk_login link;
    json_t *message;
    bool ok = false;
    if (name_fault(name)) {
        message = json_sprintf("the name %s", name_fault(name));
    } else if (given->count == 3 && (!amount_parse(given->words[2], &term) || term.laps ||
                                     !term.seconds || term.seconds > LOGIN_LONGEST_S)) {
        message = json_string("usage: login NAME [TIME], where TIME is like 3h and at most 30d");
    } else if (!logins_issue(given->daemon->http.logins, name, term.seconds, given->now_unix_s,
                             &link)) {
        message = json_sprintf("there are %d logins already: end some with `logout`", LOGINS_MAX);
    } else {
        note(given, name);
        message = link_to(given->daemon, link.secret);
        ok = true;
    }
    admin_reply(given->call, ok, json_string_value(message), NULL);
    json_decref(message);
}

static void end_logins(const request *given)
{
    const char *name = strcmp(given->words[1], "--all") == 0 ? NULL : given->words[1];
    size_t ended = logins_revoke(given->daemon->http.logins, name, given->now_unix_s);
    char message[64] = "nobody of that name has a link or a login";
    if (ended || !name) {
        snprintf(message, sizeof message, "ended %zu %s", ended, ended == 1 ? "login" : "logins");
        note(given, name ? name : "everyone");
    }
    admin_reply(given->call, ended || !name, message, NULL);
}

static void list(const request *given)
{
    desk_login all[LOGINS_MAX];
    size_t count = logins_list(given->daemon->http.logins, given->now_unix_s, all);
    json_t *rows = json_array();
    for (const desk_login *login = all; login < all + count; login++)
        json_array_append_new(rows, json_pack("{ss ss so}", "name", login->name, "state",
                                              login->is_link ? "link not used" : "logged in",
                                              "until_at", utc_or_null(login->ends_unix_s)));
    admin_reply(given->call, true, "", rows);
}

bool login_is_command(const char *word)
{
    return strcmp(word, "login") == 0 || strcmp(word, "logout") == 0 || strcmp(word, "logins") == 0;
}

void login_command(race_daemon *daemon, admin_call *call, const char *actor,
                   const char *const *words, size_t word_count)
{
    request given = {daemon, call, actor, words, word_count, ticker_now().unix_ms / 1000};
    if (!daemon->http.server)
        admin_reply(call, false, "the desk is one of the web pages, and they are off", NULL);
    else if (strcmp(words[0], "login") == 0 && (word_count == 2 || word_count == 3))
        issue(&given);
    else if (strcmp(words[0], "logout") == 0 && word_count == 2)
        end_logins(&given);
    else if (strcmp(words[0], "logins") == 0 && word_count == 1)
        list(&given);
    else
        admin_reply(call, false, "usage: login NAME [TIME], logout NAME|--all, or logins", NULL);
}
