#include "tests/unit/store/fixture.h"

#include <fcntl.h>
#include <sodium.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/math/random.h"
#include "common/race/proof.h"
#include "server/store/steward/command.h"
#include "tests/support/scratch.h"

store *db;
test_course *oval;
char folder[PATH_MAX];
record_answer last_answer, last_driver_answer;
char last_payload[32768];

static char text[65536];

void make_folder(void)
{
    if (folder[0])
        return;
    snprintf(folder, sizeof folder, "%s", test_scratch_folder());
    atexit(close_store);
}

static void open_at(const char *place)
{
    ck_assert_int_ge(sodium_init(), 0);
    char why[512];
    db = store_open(place, STORE_OWN, why, sizeof why);
    ck_assert_msg(db, "%s", why);
    if (!oval)
        oval = test_course_oval(300, 100);
    test_course_store(oval, db, "oval");
}

void open_in_memory(void)
{
    open_at(STORE_IN_MEMORY);
}

void open_on_disk(void)
{
    make_folder();
    open_at(folder);
}

void close_store(void)
{
    store_close(db);
    db = NULL;
}

uint8_t *read_whole(const char *path, size_t *size)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    *size = (size_t)ftell(file);
    uint8_t *bytes = malloc(*size + 1);
    rewind(file);
    ck_assert(bytes && fread(bytes, 1, *size, file) == *size);
    fclose(file);
    return bytes;
}

void write_whole(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void bring(const char *from, const char *file)
{
    char path[PATH_MAX];
    state_path(folder, file, path);
    size_t size;
    uint8_t *bytes = read_whole(test_source_path(from), &size);
    write_whole(path, bytes, size);
    free(bytes);
}

void zero_first_page_of(const char *name)
{
    static const char zeros[4096];
    char sql[128], path[PATH_MAX];
    query("PRAGMA wal_checkpoint(TRUNCATE)");
    snprintf(sql, sizeof sql, "SELECT rootpage FROM sqlite_schema WHERE name = '%s'", name);
    long page = strtol(query(sql), NULL, 10);
    state_path(folder, STATE_DATABASE, path);
    /* To close the file in this process would drop SQLite's locks on it. */
    pid_t child = fork();
    if (child == 0)
        _exit(pwrite(open(path, O_WRONLY), zeros, sizeof zeros, (page - 1) * (long)sizeof zeros) <
              0);
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}

record_driver driver_called(const char *name)
{
    record_driver driver = {0};
    snprintf(driver.name, sizeof driver.name, "%s", name);
    crypto_hash_sha256(driver.key, (const uint8_t *)name, strlen(name));
    return driver;
}

record_driver driver_as(const char *name, const char *person)
{
    record_driver driver = driver_called(person);
    memset(driver.name, 0, sizeof driver.name);
    snprintf(driver.name, sizeof driver.name, "%s", name);
    return driver;
}

record lap_by(const char *name, uint32_t lap_ms)
{
    static int64_t clock_ms = 1800000000000;
    record item = {.kind = RECORD_LAP,
                   .lap = {.driver = driver_called(name),
                           .room = {"hotlap"},
                           .set_unix_ms = clock_ms += 1000,
                           .lap_ms = lap_ms,
                           .sector_ms = {lap_ms / 4, lap_ms / 4, lap_ms - lap_ms / 4 * 2},
                           .valid = true,
                           .on_board = true}};
    memcpy(item.lap.course, oval->digest, sizeof item.lap.course);
    return item;
}

void give_proof(record *lap, uint32_t seed)
{
    static uint8_t memory[4096];
    racer car;
    racer_init_for_run_up(&car, &oval->road, 0, (car_setup){0}, 1);
    proof_recorder recorder;
    proof_recorder_init(&recorder, memory, sizeof memory);
    proof_begin(&recorder, &car);
    seed = random_mix(seed);
    for (int tick = 0; tick < 600; tick++)
        proof_record(&recorder,
                     &(racer_input){.controls.steer = (int16_t)random_between(&seed, -60, 60)});
    lap->payload = memory;
    lap->payload_bytes = proof_finish(&recorder, &car);
}

void keep_answer(void *context, const record_answer *answer)
{
    (void)context;
    *(answer->kind == ANSWER_DRIVER ? &last_driver_answer : &last_answer) = *answer;
    if (answer->payload_bytes) {
        ck_assert_uint_lt(answer->payload_bytes, sizeof last_payload);
        memcpy(last_payload, answer->payload, answer->payload_bytes);
        last_payload[answer->payload_bytes] = '\0';
    }
}

void must_apply(const record *item)
{
    ck_assert_msg(store_apply(db, item, keep_answer, NULL), "%s", store_why(db));
}

answer_lap save(record lap)
{
    must_apply(&lap);
    return last_answer.lap;
}

record command_of(const char *line)
{
    static char buffer[COMMAND_MAX_BYTES];
    char copy[512];
    const char *words[16];
    size_t count = 0;
    snprintf(copy, sizeof copy, "%s", line);
    for (char *word = strtok(copy, " "); word && count < 16; word = strtok(NULL, " "))
        words[count++] = word;
    record item;
    ck_assert(command_pack(&item, buffer, "steward", count, words));
    return item;
}

const char *command(const char *line)
{
    record item = command_of(line);
    store_apply(db, &item, keep_answer, NULL);
    snprintf(text, sizeof text, "%s%s", last_answer.ok ? "" : "refused: ", last_answer.message);
    return text;
}

static void append(const char *separator, const char *value)
{
    size_t used = strlen(text);
    snprintf(text + used, sizeof text - used, "%s%s", used ? separator : "", value);
}

static int append_row(void *context, int count, char **values, char **names)
{
    (void)context, (void)names;
    for (int i = 0; i < count; i++)
        append(i ? "|" : " ", values[i] ? values[i] : "-");
    return 0;
}

const char *query(const char *sql)
{
    text[0] = '\0';
    sqlite3 *sqlite = store_sqlite(db);
    ck_assert_msg(sqlite3_exec(sqlite, sql, append_row, NULL, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(sqlite));
    return text;
}

const char *listed(listing_kind kind, listing_filter filter, const char *column)
{
    json_t *rows = listing_rows(db, kind, &filter);
    ck_assert_msg(rows, "%s", store_why(db));
    text[0] = '\0';
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *value = json_object_get(json_array_get(rows, i), column);
        ck_assert_msg(value, "no column %s", column);
        char number[32] = "-";
        if (json_is_integer(value))
            snprintf(number, sizeof number, "%lld", (long long)json_integer_value(value));
        append(" ", json_is_string(value) ? json_string_value(value) : number);
    }
    json_decref(rows);
    return text;
}
