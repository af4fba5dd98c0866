/* The commands that the daemon carries out, or for stewarding the store itself if none runs. */
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "server/core/base/json_values.h"
#include "server/ctl/admin_client.h"
#include "server/ctl/commands.h"
#include "server/ctl/table.h"
#include "server/store/steward/command.h"

#define DRAIN_LOOK_US 250000

enum { MOST_WORDS = 125 }; /* The socket takes 128, and `say --room ROOM` is three. */

typedef struct {
    const char *words[COMMAND_MAX_WORDS];
    int count;
} sentence;

static void add_words(sentence *said, int argc, char **argv)
{
    for (int i = 0; i < argc; i++)
        said->words[said->count++] = argv[i];
}

/* Those of a usage line that are not in brackets. */
static int required_words(const char *arguments)
{
    int count = 0, depth = 0;
    for (const char *at = arguments; *at; at++) {
        depth += (*at == '[') - (*at == ']');
        count += !depth && (at == arguments || at[-1] == ' ');
    }
    return count;
}

/* An unknown option must not pass for a reason: `ban red --time 1h` would ban for good. */
static int take_words(const ctl *self, int argc, char **argv, const ctl_option *options, int most)
{
    const char *arguments = self->command->arguments;
    if (argc > MOST_WORDS)
        return ctl_usage(self, "that is more than %d words", MOST_WORDS), -1;
    return ctl_parse(self, argc, argv, options, required_words(arguments), arguments[0] ? most : 0);
}

static json_t *ask(ctl *self, const sentence *said)
{
    int connection = ctl_folder(self) ? admin_connect(self->folder) : ADMIN_FAILED;
    if (connection == ADMIN_NO_DAEMON)
        ctl_fail("no chicaned is running on the state folder %s", self->folder);
    return connection < 0 ? NULL : admin_exchange(connection, said->count, said->words);
}

static bool is_ok(const json_t *reply)
{
    return json_is_true(json_object_get(reply, "ok"));
}

static int print_reply(const ctl *self, json_t *reply)
{
    if (!reply)
        return CTL_FAILED;
    const char *message = row_text(reply, "message");
    json_t *data = json_object_get(reply, "data");
    int status;
    if (!message)
        message = "";
    if (!is_ok(reply)) {
        ctl_fail("%s", message);
        status = strncmp(message, "usage:", strlen("usage:")) == 0 ? CTL_USAGE : CTL_FAILED;
    } else if (json_is_array(data) || json_is_object(data)) {
        status = ctl_print(self, json_incref(data));
    } else {
        status = ctl_report(self, NULL, "%s", message);
    }
    json_decref(reply);
    return status;
}

/* The daemon acts at once and saves afterwards, but the next listing must show the effect. */
static void wait_until_saved(ctl *self)
{
    json_t *reply = ask(self, &(sentence){{"sync"}, 1});
    const char *why = row_text(reply, "message");
    if (why && !is_ok(reply))
        ctl_fail("that is in force, but not saved yet: %s", why);
    json_decref(reply);
}

static int command_daemon(ctl *self, const sentence *said)
{
    json_t *reply = ask(self, said);
    bool changed = is_ok(reply) && !json_is_array(json_object_get(reply, "data"));
    int status = print_reply(self, reply);
    if (changed)
        wait_until_saved(self);
    return status;
}

int ctl_live(ctl *self, int argc, char **argv)
{
    argc = take_words(self, argc, argv, NULL, MOST_WORDS);
    if (argc < 0)
        return CTL_USAGE;
    const char *name = self->command->name;
    sentence said = {{strcmp(name, "who") == 0 ? "drivers" : name}, 1};
    add_words(&said, argc, argv);
    return command_daemon(self, &said);
}

int ctl_say(ctl *self, int argc, char **argv)
{
    const char *room = NULL;
    argc = take_words(self, argc, argv, (const ctl_option[]){{"room", .text = &room}, {0}},
                      MOST_WORDS);
    if (argc < 0)
        return CTL_USAGE;
    sentence said = {{"say", "--room", room}, room ? 3 : 1};
    add_words(&said, argc, argv);
    return command_daemon(self, &said);
}

int ctl_logout(ctl *self, int argc, char **argv)
{
    bool all = false;
    argc = ctl_parse(self, argc, argv, (const ctl_option[]){{"all", .flag = &all}, {0}}, 0, 1);
    if (argc < 0)
        return CTL_USAGE;
    if (argc + all != 1)
        return ctl_usage(self, "give one name, or --all");
    return command_daemon(self, &(sentence){{"logout", all ? "--all" : argv[0]}, 2});
}

static int wait_until_drained(ctl *self)
{
    for (;; usleep(DRAIN_LOOK_US)) {
        json_t *reply = ask(self, &(sentence){{"status"}, 1});
        if (!is_ok(reply))
            return print_reply(self, reply);
        const json_t *status = json_object_get(reply, "data");
        bool is_draining = row_number(status, "draining");
        bool is_done = row_number(status, "drained");
        json_decref(reply);
        if (!is_draining)
            return ctl_fail("the drain was called off");
        if (is_done) {
            wait_until_saved(self);
            return ctl_report(self, NULL, "drained: the server can be stopped");
        }
    }
}

int ctl_drain(ctl *self, int argc, char **argv)
{
    bool waits = false;
    argc = ctl_parse(self, argc, argv, (const ctl_option[]){{"wait", .flag = &waits}, {0}}, 0, 1);
    if (argc < 0)
        return CTL_USAGE;
    if (argc && waits)
        return ctl_usage(self, "give off or --wait, not both");
    const sentence said = {{"drain", argv[0]}, 1 + argc};
    if (!waits)
        return command_daemon(self, &said);
    json_t *reply = ask(self, &said);
    if (!is_ok(reply))
        return print_reply(self, reply);
    const char *progress = row_text(reply, "message");
    if (self->format == CTL_TABLE && progress && strncmp(progress, "drained", 7) != 0)
        ctl_report(self, NULL, "%s", progress);
    fflush(stdout);
    json_decref(reply);
    return wait_until_drained(self);
}

int ctl_fleet(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 0, 0) < 0)
        return CTL_USAGE;
    json_t *reply = ask(self, &(sentence){{"fleet"}, 1});
    /* A single server's sentence says more than an empty table. */
    if (self->format == CTL_TABLE && !json_array_size(json_object_get(reply, "data")))
        json_object_del(reply, "data");
    return print_reply(self, reply);
}

static void print_section(const ctl *self, json_t *rows)
{
    if (!json_array_size(rows))
        return;
    putchar('\n');
    ctl_print(self, json_incref(rows));
}

static json_t *describe_fleet(const json_t *status)
{
    const char *fault = row_text(status, "fleet_fault");
    long long lag_ms = row_number(status, "fleet_lag_ms");
    if (!lag_ms && !fault)
        return json_string("in step");
    return json_sprintf("lag %.1f s, with %lld batches to send and %lld to apply%s%s",
                        (double)lag_ms / 1000, (long long)row_number(status, "fleet_unsent"),
                        (long long)row_number(status, "fleet_behind"), fault ? ": " : "",
                        fault ? fault : "");
}

static void print_status(const ctl *self, const json_t *status)
{
    json_t *keys = table_columns("server uptime_seconds clients ticks missed_ticks load_percent "
                                 "laps_saved store_queued_records");
    json_t *summary = json_object();
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        json_object_set(summary, key, json_object_get(status, key));
    }
    json_t *fault = json_object_get(status, "store_fault");
    json_object_set_new(summary, "database",
                        json_is_string(fault)
                            ? json_sprintf("NOT SAVING: %s", json_string_value(fault))
                            : json_string("ok"));
    json_t *lost = json_object_get(status, "store_records_lost");
    if (json_integer_value(lost))
        json_object_set(summary, "store_records_lost", lost);
    if (json_object_get(status, "fleet_lag_ms"))
        json_object_set_new(summary, "fleet", describe_fleet(status));
    if (row_number(status, "draining"))
        json_object_set_new(summary, "drain",
                            json_string(row_number(status, "drained")
                                            ? "done: the server can be stopped"
                                            : "waiting for races and laps to end"));
    table_print_object(stdout, summary);
    json_decref(summary);
    json_decref(keys);
    print_section(self, json_object_get(status, "rooms"));
    print_section(self, json_object_get(status, "drivers"));
}

int ctl_status(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 0, 0) < 0)
        return CTL_USAGE;
    json_t *reply = ask(self, &(sentence){{"status"}, 1});
    json_t *status = json_object_get(reply, "data");
    if (!is_ok(reply) || self->format == CTL_JSON)
        return print_reply(self, reply);
    if (self->format == CTL_CSV) {
        json_object_del(status, "rooms");
        json_object_del(status, "drivers");
        return print_reply(self, reply);
    }
    print_status(self, status);
    json_decref(reply);
    return CTL_OK;
}

static void keep_reply(void *reply, const record_answer *answer)
{
    if (answer->kind == ANSWER_COMMAND)
        *(json_t **)reply = command_reply(answer);
}

static json_t *run_here(ctl *self, const sentence *said)
{
    /* Only these make sense before the first start; for the rest, a new database hides a typo. */
    bool may_create = strcmp(said->words[0], "enrol") == 0 || strcmp(said->words[0], "trust") == 0;
    if ((!may_create && !ctl_store(self, STORE_READ)) || !ctl_store(self, STORE_OWN))
        return NULL;
    const struct passwd *user = getpwuid(getuid());
    record item;
    char buffer[COMMAND_MAX_BYTES];
    json_t *reply = NULL;
    if (command_pack(&item, buffer, user ? user->pw_name : "admin", (size_t)said->count,
                     said->words))
        store_apply(self->db, &item, keep_reply, &reply);
    else
        ctl_fail("the command is too long");
    return reply;
}

int ctl_steward(ctl *self, int argc, char **argv)
{
    const command_form *form = command_form_of(self->command->name);
    argc = take_words(self, argc, argv, NULL, (int)form->most_words);
    if (argc < 0)
        return CTL_USAGE;
    sentence said = {{form->name}, 1};
    add_words(&said, argc, argv);
    int connection = ctl_folder(self) ? admin_connect(self->folder) : ADMIN_FAILED;
    if (connection == ADMIN_FAILED)
        return CTL_FAILED;
    return print_reply(self, connection == ADMIN_NO_DAEMON
                                 ? run_here(self, &said)
                                 : admin_exchange(connection, said.count, said.words));
}
