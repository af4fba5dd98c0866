/* The commands that the daemon carries out, or for stewarding the store itself if none runs. */
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "server/ctl/admin_client.h"
#include "server/ctl/commands.h"
#include "server/ctl/table.h"
#include "server/store/command.h"

typedef struct {
    const char *words[COMMAND_MAX_WORDS];
    int count;
} sentence;

/* Options are the daemon's to read, so only a "--" is taken out. */
static bool compose(const ctl *self, sentence *out, const char *name, int argc, char **argv)
{
    if (argc >= COMMAND_MAX_WORDS) {
        ctl_usage(self, "that is more than %d words", COMMAND_MAX_WORDS);
        return false;
    }
    out->count = 0;
    out->words[out->count++] = name;
    bool literal = false;
    for (int i = 0; i < argc; i++) {
        if (literal || strcmp(argv[i], "--") != 0)
            out->words[out->count++] = argv[i];
        else
            literal = true;
    }
    return true;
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
    const char *message = json_string_value(json_object_get(reply, "message"));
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

int ctl_live(ctl *self, int argc, char **argv)
{
    sentence said;
    return compose(self, &said, self->command->name, argc, argv)
               ? print_reply(self, ask(self, &said))
               : CTL_USAGE;
}

int ctl_who(ctl *self, int argc, char **argv)
{
    sentence said;
    return compose(self, &said, "drivers", argc, argv) ? print_reply(self, ask(self, &said))
                                                       : CTL_USAGE;
}

static void print_section(const ctl *self, json_t *rows)
{
    if (!json_array_size(rows))
        return;
    putchar('\n');
    ctl_print(self, json_incref(rows));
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
    argc = ctl_parse(self, argc, argv, NULL, (int)form->least_words, (int)form->most_words);
    sentence said;
    if (argc < 0 || !compose(self, &said, form->name, argc, argv))
        return CTL_USAGE;
    int connection = ctl_folder(self) ? admin_connect(self->folder) : ADMIN_FAILED;
    if (connection == ADMIN_FAILED)
        return CTL_FAILED;
    return print_reply(self, connection == ADMIN_NO_DAEMON
                                 ? run_here(self, &said)
                                 : admin_exchange(connection, said.count, said.words));
}
