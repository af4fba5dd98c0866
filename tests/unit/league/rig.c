#include "tests/unit/league/rig.h"

#include <sodium.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>

#include "server/config/config.h"
#include "tests/support/scratch.h"

static void keep_record(void *context, const record *item)
{
    rig *self = context;
    if (!self->loses_records)
        store_defer(self->db, item);
}

static void take_answer(void *context, const record_answer *answer)
{
    rig *self = context;
    if (answer->kind == ANSWER_COMMAND && answer->ticket == 0) {
        self->ok = answer->ok;
        snprintf(self->text, sizeof self->text, "%s", answer->message);
        if (answer->payload_bytes)
            self->data =
                json_loadb(answer->payload, answer->payload_bytes, JSON_DISABLE_EOF_CHECK, NULL);
    } else if (self->all) {
        league_answer(self->all, answer);
    }
}

static settings *read_settings(rig *self, const char *ini)
{
    char why[512];
    settings *read = config_parse(ini, strlen(ini), "rig.ini", NULL, why, sizeof why);
    ck_assert_msg(read && config_load_tracks(read, self->db, why, sizeof why), "%s", why);
    return read;
}

static void start_server(rig *self, const char *ini)
{
    char why[512];
    self->db = store_open(self->folder, STORE_OWN, why, sizeof why);
    ck_assert_msg(self->db, "%s", why);
    settings *read = read_settings(self, ini);
    league_link link = rig_link(self);
    self->all = league_create(read, &link, &(league_host){self, keep_record, NULL, 7});
    settings_release(read);
    league_set_time(self->all, self->tick, self->unix_ms);
    ck_assert(store_load(self->db, self->unix_ms, take_answer, self));
}

static void stop_server(rig *self)
{
    for (size_t i = 0; i < self->driver_count; i++)
        self->drivers[i].member = NULL, self->drivers[i].stage = NULL;
    league_destroy(self->all);
    self->all = NULL;
    store_deliver(self->db, take_answer, self);
    store_close(self->db);
}

static rig *open_in(const char *folder, const char *ini, int64_t unix_s)
{
    ck_assert_int_ge(sodium_init(), 0);
    rig *self = memory_zeroed(sizeof *self);
    self->folder = folder;
    self->tick = UINT32_MAX - 20 * TICKS_PER_SECOND; /* Every test crosses the wrap. */
    self->unix_ms = unix_s * 1000;
    start_server(self, ini);
    return self;
}

rig *rig_open(const char *ini)
{
    return open_in(STORE_IN_MEMORY, ini, RIG_UNIX_S);
}

rig *rig_open_lasting(const char *ini, int64_t unix_s)
{
    return open_in(test_scratch_folder(), ini, unix_s);
}

void rig_restart(rig *self, const char *ini, bool crash, int64_t downtime_s)
{
    store_deliver(self->db, take_answer, self);
    self->loses_records = crash;
    stop_server(self);
    self->loses_records = false;
    self->unix_ms += downtime_s * 1000;
    start_server(self, ini);
}

void rig_reload(rig *self, const char *ini)
{
    settings *read = read_settings(self, ini);
    league_reload(self->all, read);
    settings_release(read);
}

void rig_close(rig *self)
{
    stop_server(self);
    for (size_t i = 0; i < self->driver_count; i++)
        chicane__event__free_unpacked(self->drivers[i].answer, NULL);
    json_decref(self->data);
    free(self);
}

rig_driver *rig_connect(rig *self, const char *key_label)
{
    rig_driver *driver = self->drivers;
    if (self->driver_count < RIG_DRIVERS)
        driver += self->driver_count++;
    else
        while (driver->member)
            driver++;
    chicane__event__free_unpacked(driver->answer, NULL);
    *driver = (rig_driver){.owner = self,
                           .address = {{[10] = 0xFF, 0xFF, 127, 0, 0, 1}},
                           .skill = 90,
                           .seat = LEAGUE_NO_SEAT};
    uint8_t key[LEAGUE_KEY_BYTES];
    crypto_hash_sha256(key, (const uint8_t *)key_label, strlen(key_label));
    driver->member = league_connect(self->all, driver, key);
    return driver;
}

void rig_request(rig_driver *driver, Chicane__Request request)
{
    uint8_t bytes[1024];
    request.base.descriptor = &chicane__request__descriptor;
    league_request(driver->owner->all, driver->member, bytes,
                   chicane__request__pack(&request, bytes));
}

static void load_track(rig_driver *driver)
{
    if (!driver->must_load || !driver->member || driver->never_loads)
        return;
    driver->must_load = false;
    Chicane__Ready ready = CHICANE__READY__INIT;
    ready.digest = (ProtobufCBinaryData){sizeof driver->digest, driver->digest};
    rig_request(driver, RIG_REQUEST(READY, ready, &ready));
}

rig_driver *rig_ask(rig_driver *driver, Chicane__Join join)
{
    join.base.descriptor = &chicane__join__descriptor;
    driver->refusal = REFUSAL(UNKNOWN);
    rig_request(driver, RIG_REQUEST(JOIN, join, &join));
    load_track(driver);
    return driver;
}

/* They all steer alike, so unless they declare the pilot the store takes their laps for copies. */
rig_driver *rig_join(rig *self, const char *name, const char *room)
{
    return rig_ask(rig_connect(self, name),
                   (Chicane__Join){.name = (char *)name, .room = (char *)room, .pilot = true});
}

char *rig_code(const rig *self)
{
    json_t *row = json_is_array(self->data) ? json_array_get(self->data, 0) : self->data;
    return memory_or_abort((char *)json_string_value(json_object_get(row, "code")));
}

rig_driver *rig_enrol(rig *self, const char *name, const char *room)
{
    rig_admin(self, "enrol|%s", name);
    return rig_ask(rig_connect(self, name),
                   (Chicane__Join){.room = (char *)room, .code = rig_code(self), .pilot = true});
}

void rig_drop(rig_driver *driver, bool goodbye)
{
    league_member *member = driver->member;
    driver->member = NULL;
    driver->stage = NULL;
    league_disconnect(driver->owner->all, member, goodbye);
}

void rig_say(rig_driver *driver, const char *text)
{
    rig_request(driver, RIG_REQUEST(CHAT, chat, (char *)text));
}

room_parts *rig_room(const rig_driver *driver)
{
    return memory_or_abort(driver->stage);
}

racer *rig_car(const rig_driver *driver)
{
    return &rig_room(driver)->cars.field.racers[driver->seat];
}

void rig_step(rig *self)
{
    self->unix_ms += ++self->ticks_run % 3 == 0 ? 16 : 17;
    league_tick(self->all, ++self->tick, self->unix_ms);
    store_deliver(self->db, take_answer, self);
    for (size_t i = 0; i < self->driver_count; i++)
        load_track(&self->drivers[i]);
}

void rig_run(rig *self, int seconds)
{
    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++)
        rig_step(self);
}

bool rig_is_in(const rig_driver *driver, session_kind kind, room_phase phase)
{
    return driver->session.serial && (int)driver->session.kind == (int)kind &&
           (int)driver->session.phase == (int)phase;
}

const char *rig_admin(rig *self, const char *format, ...)
{
    char line[512], *rest;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments), count = 0;
    va_end(arguments);
    const char *words[40], *separator = strchr(line, '|') ? "|" : " ";
    for (char *word = strtok_r(line, separator, &rest); word;
         word = strtok_r(NULL, separator, &rest))
        words[count++] = word;
    json_decref(self->data);
    self->data = NULL;
    if (record_is_command(line)) {
        store_defer(self->db, &(record){.kind = RECORD_COMMAND,
                                        .payload = line,
                                        .payload_bytes = length + 1,
                                        .log = {.at_unix_ms = self->unix_ms, .actor = "admin"}});
    } else {
        league_reply reply;
        league_command(self->all, "admin", words, count, &reply);
        self->ok = reply.ok;
        self->data = reply.data;
        snprintf(self->text, sizeof self->text, "%s", reply.message);
    }
    store_deliver(self->db, take_answer, self);
    return self->text;
}

static int add_row(void *context, int count, char **values, char **names)
{
    (void)names;
    rig *self = context;
    for (int i = 0; i < count; i++) {
        size_t used = strlen(self->text);
        snprintf(self->text + used, sizeof self->text - used, "%s%s",
                 i      ? "|"
                 : used ? ";"
                        : "",
                 values[i] ? values[i] : "");
    }
    return 0;
}

const char *rig_sql(rig *self, const char *format, ...)
{
    char sql[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql, sizeof sql, format, arguments);
    va_end(arguments);
    store_deliver(self->db, take_answer, self);
    self->text[0] = '\0';
    sqlite3 *db = store_sqlite(self->db);
    ck_assert_msg(sqlite3_exec(db, sql, add_row, self, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(db));
    return self->text;
}
