/* Release 1.0 wrote its records as they lay in memory. These are its structs, and never change. */
#include <string.h>

#include "server/store/spool/fields.h"
#include "server/store/spool/format.h"

typedef struct {
    uint8_t key[32];
    char name[33];
    bool is_bot;
} old_driver;
static const spool_field driver_fields[] = {SPOOL_FIELD(old_driver, key),
                                            SPOOL_FIELD(old_driver, name),
                                            SPOOL_FIELD(old_driver, is_bot),
                                            {0}};

typedef struct {
    char name[65];
    bool is_private;
} old_room;
static const spool_field room_fields[] = {
    SPOOL_FIELD(old_room, name), SPOOL_FIELD(old_room, is_private), {0}};

typedef struct {
    old_driver driver;
    old_room room;
    uint32_t session;
    uint8_t course[32];
    char event[65];
    int64_t set_unix_ms;
    uint32_t lap_ms, sector_ms[3];
    uint8_t front_wing, rear_wing;
    bool valid, on_board, autopilot;
    int64_t race_id;
    uint8_t grid;
    uint32_t race_laps;
    int64_t race_time_us;
    uint32_t penalty_ms;
    bool took_flag;
} old_lap;
static const spool_field lap_fields[] = {SPOOL_FIELD(old_lap, driver.key),
                                         SPOOL_FIELD(old_lap, driver.name),
                                         SPOOL_FIELD(old_lap, driver.is_bot),
                                         SPOOL_FIELD(old_lap, room.name),
                                         SPOOL_FIELD(old_lap, room.is_private),
                                         SPOOL_FIELD(old_lap, session),
                                         SPOOL_FIELD(old_lap, course),
                                         SPOOL_FIELD(old_lap, event),
                                         SPOOL_FIELD(old_lap, set_unix_ms),
                                         SPOOL_FIELD(old_lap, lap_ms),
                                         SPOOL_FIELD(old_lap, sector_ms),
                                         SPOOL_FIELD(old_lap, front_wing),
                                         SPOOL_FIELD(old_lap, rear_wing),
                                         SPOOL_FIELD(old_lap, valid),
                                         SPOOL_FIELD(old_lap, on_board),
                                         SPOOL_FIELD(old_lap, autopilot),
                                         SPOOL_FIELD(old_lap, race_id),
                                         SPOOL_FIELD(old_lap, grid),
                                         SPOOL_FIELD(old_lap, race_laps),
                                         SPOOL_FIELD(old_lap, race_time_us),
                                         SPOOL_FIELD(old_lap, penalty_ms),
                                         SPOOL_FIELD(old_lap, took_flag),
                                         {0}};

typedef struct {
    old_driver driver;
    uint8_t grid;
    uint32_t status, laps;
    int64_t race_time_us;
    uint32_t best_lap_ms, penalty_ms;
} old_entrant;
static const spool_field entrant_fields[] = {
    SPOOL_FIELD(old_entrant, driver.key),    SPOOL_FIELD(old_entrant, driver.name),
    SPOOL_FIELD(old_entrant, driver.is_bot), SPOOL_FIELD(old_entrant, grid),
    SPOOL_FIELD(old_entrant, status),        SPOOL_FIELD(old_entrant, laps),
    SPOOL_FIELD(old_entrant, race_time_us),  SPOOL_FIELD(old_entrant, best_lap_ms),
    SPOOL_FIELD(old_entrant, penalty_ms),    {0}};

typedef struct {
    int64_t race_id;
    old_room room;
    uint8_t course[32];
    char championship[65];
    int64_t start_unix_ms;
    uint32_t laps, duration_s;
} old_race_start;
static const spool_field race_start_fields[] = {SPOOL_FIELD(old_race_start, race_id),
                                                SPOOL_FIELD(old_race_start, room.name),
                                                SPOOL_FIELD(old_race_start, room.is_private),
                                                SPOOL_FIELD(old_race_start, course),
                                                SPOOL_FIELD(old_race_start, championship),
                                                SPOOL_FIELD(old_race_start, start_unix_ms),
                                                SPOOL_FIELD(old_race_start, laps),
                                                SPOOL_FIELD(old_race_start, duration_s),
                                                {0}};

typedef struct {
    int64_t race_id, end_unix_ms;
    uint32_t ending;
} old_race_end;
static const spool_field race_end_fields[] = {SPOOL_FIELD(old_race_end, race_id),
                                              SPOOL_FIELD(old_race_end, end_unix_ms),
                                              SPOOL_FIELD(old_race_end, ending),
                                              {0}};

typedef struct {
    int64_t race_id;
    uint32_t part;
} old_replay;
static const spool_field replay_fields[] = {
    SPOOL_FIELD(old_replay, race_id), SPOOL_FIELD(old_replay, part), {0}};

typedef struct {
    bool by_address;
    uint8_t target[32], prefix_bits;
    char label[65], reason[256];
    int64_t since_unix_ms, until_unix_ms;
} old_ban;
static const spool_field ban_fields[] = {
    SPOOL_FIELD(old_ban, by_address),    SPOOL_FIELD(old_ban, target),
    SPOOL_FIELD(old_ban, prefix_bits),   SPOOL_FIELD(old_ban, label),
    SPOOL_FIELD(old_ban, reason),        SPOOL_FIELD(old_ban, since_unix_ms),
    SPOOL_FIELD(old_ban, until_unix_ms), {0}};

typedef struct {
    int64_t at_unix_ms, race_id;
    char actor[65], action[33], subject[65], detail[256];
} old_log;
static const spool_field log_fields[] = {SPOOL_FIELD(old_log, at_unix_ms),
                                         SPOOL_FIELD(old_log, race_id),
                                         SPOOL_FIELD(old_log, actor),
                                         SPOOL_FIELD(old_log, action),
                                         SPOOL_FIELD(old_log, subject),
                                         SPOOL_FIELD(old_log, detail),
                                         {0}};

typedef struct {
    char name[65];
    uint16_t points[32], fastest_lap_points, dropped_scores;
} old_championship;
static const spool_field championship_fields[] = {SPOOL_FIELD(old_championship, name),
                                                  SPOOL_FIELD(old_championship, points),
                                                  SPOOL_FIELD(old_championship, fastest_lap_points),
                                                  SPOOL_FIELD(old_championship, dropped_scores),
                                                  {0}};

typedef struct {
    char name[65];
    uint8_t course[32];
    old_room room;
    int64_t opens_unix_ms, closes_unix_ms;
} old_event;
static const spool_field event_fields[] = {SPOOL_FIELD(old_event, name),
                                           SPOOL_FIELD(old_event, course),
                                           SPOOL_FIELD(old_event, room.name),
                                           SPOOL_FIELD(old_event, room.is_private),
                                           SPOOL_FIELD(old_event, opens_unix_ms),
                                           SPOOL_FIELD(old_event, closes_unix_ms),
                                           {0}};

typedef struct {
    char name[130];
    int64_t value;
} old_mark;
static const spool_field mark_fields[] = {
    SPOOL_FIELD(old_mark, name), SPOOL_FIELD(old_mark, value), {0}};

typedef struct {
    uint32_t kind;
    uint64_t ticket;
    const void *payload;
    size_t payload_bytes;
    old_log body; /* The largest member of a union. */
} old_record;

/* By the number of the kind. */
static const struct {
    const char *name;
    const spool_field *fields;
    bool has_entrants;
} kinds[] = {
    {"lap", lap_fields, false},          {"race_start", race_start_fields, true},
    {"race_end", race_end_fields, true}, {"replay", replay_fields, false},
    {"enrolled", driver_fields, false},  {"ban", ban_fields, false},
    {"unban", ban_fields, false},        {"log", log_fields, false},
    {"room", room_fields, false},        {"championship", championship_fields, false},
    {"event", event_fields, false},      {"mark", mark_fields, false},
};

static bool take_fields(spool_reader *reader, const spool_field *field, const uint8_t *body)
{
    while (field->name && spool_take_item(reader, field->name, body + field->offset, field->size))
        field++;
    return !field->name;
}

static bool take_record(spool_reader *reader, const old_record *old, const uint8_t *payload)
{
    const char *name = kinds[old->kind].name;
    bool taken = spool_take_item(reader, "record", name, strlen(name)) &&
                 take_fields(reader, kinds[old->kind].fields, (const uint8_t *)&old->body);
    if (!kinds[old->kind].has_entrants)
        return taken && spool_take_item(reader, "payload", payload, old->payload_bytes);
    for (size_t i = 0; taken && i < old->payload_bytes / sizeof(old_entrant); i++)
        taken = spool_take_item(reader, "element", "", 0) &&
                take_fields(reader, entrant_fields, payload + i * sizeof(old_entrant));
    return taken;
}

bool spool_read_version_1(spool_reader *reader, const uint8_t *bytes, size_t byte_count)
{
    static const uint32_t sizes[] = {sizeof(old_record), sizeof(old_entrant)};
    if (byte_count < sizeof sizes || memcmp(bytes, sizes, sizeof sizes) != 0)
        return false;
    old_record old;
    for (size_t at = sizeof sizes; at < byte_count; at += old.payload_bytes) {
        if (byte_count - at < sizeof old)
            return false;
        memcpy(&old, bytes + at, sizeof old);
        at += sizeof old;
        if (old.kind >= sizeof kinds / sizeof *kinds || old.payload_bytes > byte_count - at ||
            !take_record(reader, &old, bytes + at))
            return false;
    }
    return true;
}
