/* Decisions about who is who: enrolment, names, keys and trusted servers. */
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/core/base/looks.h"
#include "server/core/base/names.h"
#include "server/store/fleet/choices.h"
#include "server/store/steward/steward.h"

/* 16 symbols of 5 bits: too many to guess, even for one who can read the digests. */
enum { CODE_SIZE = sizeof "XXXX-XXXX-XXXX-XXXX", HEX_SIZE = 2 * RECORD_KEY_BYTES + 1 };

static answer_driver named_driver(steward *self)
{
    answer_driver driver;
    driver_read(self->db, driver_meant(self->db, self->words[0]), &driver);
    if (!driver.driver_id)
        sql_refuse(self->db, "there is no driver named %s", self->words[0]);
    return driver;
}

static void require_good_name(steward *self, const char *name)
{
    const char *fault = name_fault(name);
    if (fault)
        sql_refuse(self->db, "the name %s: \"%s\"", fault, name);
}

/* Refuses a name that could be mistaken for that of any driver other than `driver_id`. */
static void require_distinct_name(steward *self, const char *name, int64_t driver_id)
{
    const char *pretence = name_pretence(name);
    if (pretence)
        sql_refuse(self->db, "the name %s %s", name, pretence);
    name_looks looks = looks_of(name);
    sqlite3_stmt *others =
        sql_query(self->db, "SELECT name FROM drivers WHERE driver_id <> ?", INT(driver_id));
    while (sql_next(self->db, others)) {
        char other[RECORD_NAME_SIZE];
        take_text(&(sql_row){others, 0}, other, sizeof other);
        if (looks_match(looks, looks_of(other)))
            sql_refuse(self->db, "the name %s looks too like the driver %s", name, other);
    }
}

static void parse_key(steward *self, const char *word, uint8_t key[RECORD_KEY_BYTES])
{
    size_t bytes = 0;
    memset(key, 0, RECORD_KEY_BYTES);
    if (sodium_hex2bin(key, RECORD_KEY_BYTES, word, strlen(word), NULL, &bytes, NULL) != 0 ||
        bytes != RECORD_KEY_BYTES)
        sql_refuse(self->db, "a key is 64 hexadecimal digits, not \"%s\"", word);
}

static void require_local(steward *self, const answer_driver *driver)
{
    if (sql_int(self->db, "SELECT guest_of IS NOT NULL FROM drivers WHERE driver_id = ?",
                INT(driver->driver_id)))
        sql_refuse(self->db, "%s stands for another server's driver", driver->name);
}

static void issue_code(steward *self, const answer_driver *driver, const char *typed)
{
    static const char symbols[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    char code[CODE_SIZE] = "";
    for (size_t i = 0; i + 1 < sizeof code; i++)
        code[i] = (char)(i % 5 == 4 ? '-' : symbols[randombytes_uniform(sizeof symbols - 1)]);
    uint8_t digest[RECORD_DIGEST_BYTES];
    record_code_digest(code, digest);
    choice_settle(self->db, "code", typed, digest, sizeof digest);
    sql_run(self->db, "UPDATE drivers SET code_digest = ? WHERE driver_id = ?", KEY(digest),
            INT(driver->driver_id));
    if (!self->data)
        self->data = json_array();
    json_array_append_new(self->data, json_pack("{ss ss}", "driver", driver->name, "code", code));
    steward_say(self, "the one-time code for %s is %s", driver->name, code);
}

void steward_enrol(steward *self)
{
    char held[RECORD_TEXT_SIZE / 2] = "";
    for (size_t i = 0; i < self->word_count; i++) {
        const char *name = self->words[i];
        require_good_name(self, name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (name_equal(name, self->words[earlier]))
                sql_refuse(self->db, "%s is named twice", name);
        int64_t known_id = driver_meant(self->db, name);
        bool is_new = !known_id;
        answer_driver driver;
        driver_read(self->db, is_new ? driver_add(self->db, name, NULL) : known_id, &driver);
        if (!driver.driver_id) {
            /* Its code must not take over a driver whom the steward never saw. */
            steward_log(self, name, "not done: the name was taken first on another server",
                        self->word_count, 0, 0);
            continue;
        }
        if (is_new)
            require_distinct_name(self, name, driver.driver_id);
        require_local(self, &driver);
        issue_code(self, &driver, name);
        if (driver.has_key && !driver.enrolled && !held[0])
            snprintf(
                held, sizeof held,
                "; the key that has been driving as %s is on no entry list until it gives its code",
                driver.name);
        driver_announce(self->db, driver.driver_id, is_new ? NULL : &driver);
        steward_log(self, driver.name, "", self->word_count, 0, 0);
    }
    if (self->word_count > 1)
        steward_say(self, "issued %zu one-time codes", self->word_count);
    steward_say(self, "%s%s", self->message, held);
}

void steward_unenrol(steward *self)
{
    answer_driver driver = named_driver(self);
    if (!driver.enrolled && !driver.has_code)
        sql_refuse(self->db, "%s is not enrolled", driver.name);
    sql_run(self->db, "UPDATE drivers SET enrolled = 0, code_digest = NULL WHERE driver_id = ?",
            INT(driver.driver_id));
    driver_announce(self->db, driver.driver_id, &driver);
    steward_log(self, driver.name, "", self->word_count, 0, 0);
    steward_say(self, "%s is no longer enrolled", driver.name);
}

void steward_rename(steward *self)
{
    answer_driver driver = named_driver(self);
    const char *name = self->words[1];
    require_good_name(self, name);
    int64_t holder_id = driver_named(self->db, name);
    if (holder_id && holder_id != driver.driver_id)
        sql_refuse(self->db, "another driver is already named %s", name);
    if (!holder_id)
        require_distinct_name(self, name, driver.driver_id);
    steward_log(self, driver.name, name, self->word_count, 0, 0);
    char folded[NAME_FOLDED_SIZE];
    name_fold(name, folded);
    sql_run(self->db, "UPDATE drivers SET name = ?, folded = ? WHERE driver_id = ?", TEXT(name),
            TEXT(folded), INT(driver.driver_id));
    driver_announce(self->db, driver.driver_id, &driver);
    sql_run(self->db,
            "UPDATE championships SET unsettled = 1"); /* The core knows entries by name. */
    steward_say(
        self,
        "%s is now named %s: change any entry, drivers or admins setting that has the old name",
        driver.name, name);
}

static void move_to_key(steward *self, const answer_driver *driver)
{
    uint8_t key[RECORD_KEY_BYTES];
    parse_key(self, self->words[1], key);
    answer_driver holder;
    driver_read(self->db, driver_with_key(self->db, key), &holder);
    if (holder.driver_id)
        sql_refuse(self->db, "that key is %s's", holder.name);
    sql_run(self->db, "UPDATE drivers SET key = ?, code_digest = NULL WHERE driver_id = ?",
            KEY(key), INT(driver->driver_id));
    steward_say(self, "%s has moved to the new key", driver->name);
}

void steward_rekey(steward *self)
{
    answer_driver driver = named_driver(self);
    require_local(self, &driver);
    if (self->word_count > 1) {
        move_to_key(self, &driver);
    } else {
        sql_run(self->db, "UPDATE drivers SET key = NULL WHERE driver_id = ?",
                INT(driver.driver_id));
        issue_code(self, &driver, self->words[0]);
    }
    driver_announce(self->db, driver.driver_id, &driver);
    steward_log(self, driver.name, "", 1, 0, 0);
}

static void set_trust(steward *self, bool trusted)
{
    uint8_t origin[RECORD_KEY_BYTES];
    parse_key(self, self->words[0], origin);
    char hex[HEX_SIZE], label[RECORD_LABEL_SIZE];
    sodium_bin2hex(hex, sizeof hex, origin, sizeof origin);
    text_copy_printable(label, sizeof label, self->word_count > 1 ? self->words[1] : "");
    if (!sql_run(self->db,
                 trusted ? "REPLACE INTO trusted (origin, label) VALUES (?, ?)"
                         : "DELETE FROM trusted WHERE origin = ?",
                 KEY(origin), TEXT(label)))
        sql_refuse(self->db, "that server is not trusted");
    imports_settle_origin(self->db, origin);
    steward_log(self, hex, "", 1, 0, 0);
    steward_say(
        self, "that server's laps %s (%lld here)", trusted ? "now rank" : "are ghosts again",
        (long long)sql_int(self->db, "SELECT count(*) FROM imports WHERE origin = ?", KEY(origin)));
}

void steward_trust(steward *self)
{
    set_trust(self, true);
}

void steward_distrust(steward *self)
{
    set_trust(self, false);
}
