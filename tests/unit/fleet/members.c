#include "tests/unit/fleet/members.h"

#include <sodium.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/param.h>

#include "server/core/base/memory.h"
#include "server/store/steward/command.h"
#include "tests/support/scratch.h"

enum { MOST_ROWS = 4096 };

test_member members[MEMBERS];
size_t log_rows;

static struct {
    log_batch batch;
    int64_t stamp;
} rows[MOST_ROWS];
static char snapshot_path[PATH_MAX], scratch[PATH_MAX / 2];
static log_place snapshot_place;
static test_member *chosen;
static unsigned fleets;

static void hear(void *context, const record_answer *answer)
{
    test_member *self = context;
    keep_answer(NULL, answer);
    if (answer->kind == ANSWER_DRIVER)
        directory_update(&self->drivers, &answer->driver);
    if (answer->kind == ANSWER_BAN || answer->kind == ANSWER_BANNED)
        bans_add(&self->bans, &answer->ban, 0);
    if (answer->kind == ANSWER_UNBANNED)
        bans_remove(&self->bans, &answer->ban);
    if (answer->kind == ANSWER_LOADED || answer->kind == ANSWER_NUMBERS)
        self->next_race_id = MAX(self->next_race_id, answer->loaded.next_race_id);
    self->decisions_heard += answer->kind == ANSWER_DECISION;
}

test_member *on(int member)
{
    chosen = &members[member];
    db = chosen->db;
    return chosen;
}

static void close_member(test_member *self)
{
    store_close(self->db);
    directory_free(&self->drivers);
    free(self->bans.items);
    self->drivers = (directory){0};
    self->bans = (ban_list){0};
    self->race_id = self->next_race_id = 0;
    db = self->db = NULL;
}

void restart(int member)
{
    test_member *self = &members[member];
    close_member(self);
    char why[512];
    self->db = store_open(self->folder, STORE_OWN, why, sizeof why);
    ck_assert_msg(self->db, "%s", why);
    on(member);
    query("PRAGMA synchronous = OFF");
    /* A few proofs' worth, so that pruning is part of what must agree. */
    store_set_limits(db, (store_limits){4000, 4000});
    ck_assert(store_load(db, 0, hear, self));
}

static void follow(test_member *self, log_stretch stretch)
{
    answer_list answers = {0};
    ck_assert_msg(member_follow(self->db, &stretch, &answers), "%s", store_why(self->db));
    answers_deliver(&answers, hear, self);
    ck_assert_int_eq(member_read(self->db, &self->card), STORE_FOUND);
}

static store *copy_of(const test_member *self)
{
    snprintf(snapshot_path, sizeof snapshot_path, "%s/snapshot", scratch);
    write_whole(snapshot_path, "", 0);
    return snapshot_make(self->folder, snapshot_path, &snapshot_place);
}

static void seal(store *snapshot)
{
    char why[512];
    ck_assert_msg(snapshot_seal(snapshot, why, sizeof why), "%s", why);
    ck_assert_msg(snapshot_check(snapshot_path, why, sizeof why), "%s", why);
}

void fleet_open(void)
{
    if (!scratch[0])
        snprintf(scratch, sizeof scratch, "%s", test_scratch_folder());
    open_in_memory();
    close_store();
    fleets++;
    for (int i = 0; i < MEMBERS; i++) {
        test_member *self = &members[i];
        *self = (test_member){.card = {{(char)('a' + i)}, (uint32_t)i + 1, {0}}};
        snprintf(self->folder, sizeof self->folder, "%s/%u%c", scratch, fleets, 'a' + i);
        restart(i);
        if (i == 0) {
            test_course_store(oval, db, "oval");
            seal(copy_of(self));
            snapshot_place = (log_place){1, 1, 0, 0};
        }
        member_card card = self->card;
        follow(self,
               (log_stretch){.snapshot = snapshot_path, .end = snapshot_place, .joining = &card});
        restart(i);
    }
}

static void drop_last_row(void)
{
    log_rows--;
    free((void *)rows[log_rows].batch.bytes);
    free((void *)rows[log_rows].batch.server);
}

void fleet_close(void)
{
    for (int i = 0; i < MEMBERS; i++)
        close_member(&members[i]);
    while (log_rows)
        drop_last_row();
}

static int64_t last_serial(int64_t origin)
{
    for (size_t i = log_rows; i-- > 0;)
        if (rows[i].batch.origin == origin)
            return rows[i].batch.serial;
    return 0;
}

static bool append(void *context, const log_batch *batch)
{
    (void)context;
    if (batch->serial <= last_serial(batch->origin))
        return true;
    ck_assert_int_eq(batch->serial, last_serial(batch->origin) + 1);
    ck_assert_uint_lt(log_rows, MOST_ROWS);
    rows[log_rows].stamp = member_random_id();
    log_batch *kept = &rows[log_rows++].batch;
    *kept = *batch;
    kept->server = strdup(batch->server);
    kept->bytes = memcpy(memory_zeroed(batch->byte_count), batch->bytes, batch->byte_count);
    return true;
}

static bool is_in_log(const log_place *place)
{
    return place->generation && place->position >= snapshot_place.position &&
           place->position <= (int64_t)log_rows &&
           (!place->position || rows[place->position - 1].stamp == place->stamp);
}

static void mend(test_member *self)
{
    json_t *serials = json_object();
    for (size_t i = 0; i < log_rows; i++) {
        char origin[32];
        snprintf(origin, sizeof origin, "%lld", (long long)rows[i].batch.origin);
        json_object_set_new(serials, origin, json_integer(rows[i].batch.serial));
    }
    char *text = json_dumps(serials, 0);
    bool can_mend;
    ck_assert(tail_can_mend(self->db, text, &can_mend));
    /* What it has only from a snapshot is never lost here. */
    ck_assert(can_mend);
    ck_assert(tail_visit(self->db, text, &(int64_t){0}, append, NULL));
    free(text);
    json_decref(serials);
}

void push(int member)
{
    test_member *self = &members[member];
    if (!is_in_log(&self->card.place))
        mend(self);
    ck_assert(outbox_visit(self->db, &(int64_t){0}, append, NULL));
}

static log_stretch next_stretch(int member, size_t most_rows)
{
    const test_member *self = &members[member];
    log_stretch stretch = {.inbox = tmpfile(), .end = self->card.place};
    if (!is_in_log(&stretch.end)) {
        push(member);
        stretch.snapshot = snapshot_path;
        stretch.end = snapshot_place;
        most_rows = MOST_ROWS;
    }
    for (; most_rows && stretch.end.position < (int64_t)log_rows; most_rows--) {
        inbox_add(stretch.inbox, &rows[stretch.end.position].batch);
        stretch.end.stamp = rows[stretch.end.position++].stamp;
    }
    return stretch;
}

void pull(int member, size_t most_rows)
{
    log_stretch stretch = next_stretch(member, most_rows);
    follow(&members[member], stretch);
    fclose(stretch.inbox);
}

bool pull_while_stopping(int member)
{
    log_stretch stretch = next_stretch(member, MOST_ROWS);
    atomic_bool is_stopping = true;
    stretch.give_up = &is_stopping;
    answer_list answers = {0};
    bool followed = member_follow(members[member].db, &stretch, &answers);
    answers_discard(&answers);
    fclose(stretch.inbox);
    return followed;
}

void settle(void)
{
    for (int i = 0; i < MEMBERS; i++)
        push(i);
    for (int i = 0; i < MEMBERS; i++)
        pull(i, MOST_ROWS);
}

void publish_snapshot(int member)
{
    if (is_in_log(&members[member].card.place))
        seal(copy_of(&members[member]));
}

void lose_rows(size_t count)
{
    for (; count && (int64_t)log_rows > snapshot_place.position; count--)
        drop_last_row();
}

bool submit(record item)
{
    return store_apply(db, &item, hear, chosen);
}

static void keep_reply(void *context, const record_answer *answer)
{
    hear(chosen, answer);
    if (answer->kind == ANSWER_COMMAND)
        snprintf(context, 512, "%s%s", answer->ok ? "" : "refused: ", answer->message);
}

const char *order(const char *format, ...)
{
    static char reply[512];
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    record item = command_of(line);
    store_apply(db, &item, keep_reply, reply);
    return reply;
}

record lap_as(const char *name, const char *person, uint32_t lap_ms)
{
    record item = lap_by(person, lap_ms);
    item.lap.driver = driver_as(name, person);
    return item;
}

static void submit_with_entrants(record item)
{
    item.payload = chosen->entrants;
    item.payload_bytes = sizeof chosen->entrants;
    ck_assert_msg(submit(item), "%s", store_why(db));
}

void start_race(const char *championship, record_driver first, record_driver second)
{
    int64_t race_id = chosen->race_id = chosen->next_race_id;
    chosen->next_race_id = record_number_after(race_id, chosen->card.number);
    chosen->entrants[0] = (record_entrant){first, .grid = 1};
    chosen->entrants[1] = (record_entrant){second, .grid = 2};
    record round = {.kind = RECORD_ROUND,
                    .round = {race_id, {"league"}, .is_spent = true, .is_new = true}};
    snprintf(round.round.championship, RECORD_LABEL_SIZE, "%s", championship);
    ck_assert(submit(round));
    record item = {.kind = RECORD_RACE_START,
                   .race_start = {race_id, race_id, .room = {"league"}, .laps = 2,
                                  .start_unix_ms = lap_by("", 0).lap.set_unix_ms}};
    memcpy(item.race_start.course, oval->digest, RECORD_DIGEST_BYTES);
    snprintf(item.race_start.championship, RECORD_LABEL_SIZE, "%s", championship);
    submit_with_entrants(item);
}

void race_lap(int car, uint32_t lap_ms)
{
    record_entrant *entrant = &chosen->entrants[car];
    record item = lap_by("", lap_ms);
    item.lap.driver = entrant->driver;
    item.lap.room = (record_room){"league", .is_private = false};
    item.lap.session = SESSION_RACE;
    item.lap.race_id = item.lap.round_id = chosen->race_id;
    item.lap.grid = entrant->grid;
    item.lap.race_laps = ++entrant->laps;
    item.lap.race_time_us = entrant->race_time_us += lap_ms * 1000LL;
    entrant->status = CLASSIFY_FINISHED;
    ck_assert_msg(submit(item), "%s", store_why(db));
}

void end_race(void)
{
    submit_with_entrants(
        (record){.kind = RECORD_RACE_END, .race_end = {chosen->race_id, 0, RECORD_RACE_COMPLETED}});
    chosen->race_id = 0;
}

static void assert_same_tables(const test_member *other)
{
    char sql[PATH_MAX + 512];
    on(0);
    snprintf(sql, sizeof sql, "ATTACH '%s/" STATE_DATABASE "' AS other", other->folder);
    query(sql);
    char *tables = strdup(query("SELECT name FROM sqlite_schema WHERE type = 'table' AND "
                                "name NOT GLOB 'member*' AND name <> 'feed'"));
    for (char *rest = tables, *table; (table = strsep(&rest, " "));) {
        snprintf(
            sql, sizeof sql,
            "SELECT 'a', * FROM (SELECT * FROM main.%s EXCEPT SELECT * FROM other.%s) UNION ALL "
            "SELECT 'other', * FROM (SELECT * FROM other.%s EXCEPT SELECT * FROM main.%s)",
            table, table, table, table);
        const char *odd_rows = query(sql);
        ck_assert_msg(!odd_rows[0], "%s differs on %s: %.600s", table, other->card.name, odd_rows);
    }
    free(tables);
    query("DETACH other");
}

typedef struct {
    const test_member *member;
    size_t bans;
} core_check;

static void check_core(void *context, const record_answer *answer)
{
    core_check *check = context;
    const answer_driver *stored = &answer->driver;
    if (answer->kind == ANSWER_DRIVER) {
        const directory_entry *known = directory_by_name(&check->member->drivers, stored->name);
        ck_assert_msg(known, "%s does not know %s", check->member->card.name, stored->name);
        ck_assert(known->has_key == stored->has_key && known->enrolled == stored->enrolled);
        ck_assert_mem_eq(known->key, stored->key, sizeof known->key);
        ck_assert_mem_eq(known->code_digest, stored->code_digest, sizeof known->code_digest);
        ck_assert_uint_eq(known->safety, stored->safety);
    } else if (answer->kind == ANSWER_BAN) {
        check->bans++;
        ck_assert(bans_find(&check->member->bans, answer->ban.target, &(league_address){0}, 0));
    }
}

void assert_agreement(void)
{
    for (int i = 0; i < MEMBERS; i++) {
        core_check check = {on(i), 0};
        assert_rows("SELECT count(*) FROM member_outbox UNION ALL SELECT count(*) FROM member_undo",
                    "0 0");
        ck_assert(store_load(db, 0, check_core, &check));
        ck_assert_uint_eq(members[i].bans.count, check.bans);
        if (i)
            assert_same_tables(&members[i]);
    }
}
