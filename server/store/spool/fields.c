/* What the spool keeps of each record. A new field or kind takes one line here, and an older spool
 * leaves a new field zero. A field whose type or meaning changes needs a new name. */
#include "server/store/spool/fields.h"

static const spool_field lap_fields[] = {
    SPOOL_FIELD(record_lap, driver.key),
    SPOOL_FIELD(record_lap, driver.name),
    SPOOL_FIELD(record_lap, driver.is_bot),
    SPOOL_FIELD(record_lap, driver.livery.colour),
    SPOOL_FIELD(record_lap, driver.livery.number),
    SPOOL_FIELD(record_lap, room.name),
    SPOOL_FIELD(record_lap, room.is_private),
    SPOOL_FIELD(record_lap, room.shows_past),
    SPOOL_FIELD(record_lap, session),
    SPOOL_FIELD(record_lap, course),
    SPOOL_FIELD(record_lap, event),
    SPOOL_FIELD(record_lap, set_unix_ms),
    SPOOL_FIELD(record_lap, lap_ms),
    SPOOL_FIELD(record_lap, sector_ms),
    SPOOL_FIELD(record_lap, front_wing),
    SPOOL_FIELD(record_lap, rear_wing),
    SPOOL_FIELD(record_lap, car),
    SPOOL_FIELD(record_lap, valid),
    SPOOL_FIELD(record_lap, on_board),
    SPOOL_FIELD(record_lap, faults),
    SPOOL_FIELD(record_lap, autopilot),
    SPOOL_FIELD(record_lap, race_id),
    SPOOL_FIELD(record_lap, round_id),
    SPOOL_FIELD(record_lap, slot),
    SPOOL_FIELD(record_lap, grid),
    SPOOL_FIELD(record_lap, race_laps),
    SPOOL_FIELD(record_lap, race_time_us),
    SPOOL_FIELD(record_lap, penalty_ms),
    SPOOL_FIELD(record_lap, took_flag),
    {0},
};
static const spool_field entrant_fields[] = {
    SPOOL_FIELD(record_entrant, driver.key),
    SPOOL_FIELD(record_entrant, driver.name),
    SPOOL_FIELD(record_entrant, driver.is_bot),
    SPOOL_FIELD(record_entrant, driver.livery.colour),
    SPOOL_FIELD(record_entrant, driver.livery.number),
    SPOOL_FIELD(record_entrant, grid),
    SPOOL_FIELD(record_entrant, status),
    SPOOL_FIELD(record_entrant, laps),
    SPOOL_FIELD(record_entrant, race_time_us),
    SPOOL_FIELD(record_entrant, best_lap_ms),
    SPOOL_FIELD(record_entrant, penalty_ms),
    SPOOL_FIELD(record_entrant, road_laps),
    SPOOL_FIELD(record_entrant, best_at_us),
    SPOOL_FIELD(record_entrant, road_us),
    SPOOL_FIELD(record_entrant, autopilot),
    SPOOL_FIELD(record_entrant, set_aside),
    SPOOL_FIELD(record_entrant, car),
    SPOOL_FIELD(record_entrant, grid_drop),
    {0},
};
static const spool_field race_start_fields[] = {
    SPOOL_FIELD(record_race_start, race_id),
    SPOOL_FIELD(record_race_start, room.name),
    SPOOL_FIELD(record_race_start, room.is_private),
    SPOOL_FIELD(record_race_start, room.shows_past),
    SPOOL_FIELD(record_race_start, course),
    SPOOL_FIELD(record_race_start, championship),
    SPOOL_FIELD(record_race_start, session),
    SPOOL_FIELD(record_race_start, start_unix_ms),
    SPOOL_FIELD(record_race_start, laps),
    SPOOL_FIELD(record_race_start, duration_s),
    SPOOL_FIELD(record_race_start, round_id),
    SPOOL_FIELD(record_race_start, slot),
    SPOOL_FIELD(record_race_start, edition),
    SPOOL_FIELD(record_race_start, has_classes),
    SPOOL_FIELD(record_race_start, penalty_ms),
    {0},
};
static const spool_field round_fields[] = {
    SPOOL_FIELD(record_round, round_id),
    SPOOL_FIELD(record_round, room.name),
    SPOOL_FIELD(record_round, room.is_private),
    SPOOL_FIELD(record_round, room.shows_past),
    SPOOL_FIELD(record_round, championship),
    SPOOL_FIELD(record_round, turn),
    SPOOL_FIELD(record_round, scheduled_unix_ms),
    SPOOL_FIELD(record_round, due_unix_ms),
    SPOOL_FIELD(record_round, is_spent),
    SPOOL_FIELD(record_round, name),
    {0},
};
static const spool_field session_fields[] = {
    SPOOL_FIELD(record_session, round_id),
    SPOOL_FIELD(record_session, slot),
    SPOOL_FIELD(record_session, kind),
    SPOOL_FIELD(record_session, course),
    SPOOL_FIELD(record_session, at_unix_ms),
    SPOOL_FIELD(record_session, first_race_id),
    {0},
};
static const spool_field race_entry_fields[] = {
    SPOOL_FIELD(record_race_entry, race_id),
    {0},
};
static const spool_field pit_stop_fields[] = {
    SPOOL_FIELD(record_pit_stop, race_id),
    SPOOL_FIELD(record_pit_stop, grid),
    SPOOL_FIELD(record_pit_stop, number),
    SPOOL_FIELD(record_pit_stop, race_lap),
    SPOOL_FIELD(record_pit_stop, stopped_ms),
    SPOOL_FIELD(record_pit_stop, lane_ms),
    SPOOL_FIELD(record_pit_stop, tyres),
    SPOOL_FIELD(record_pit_stop, old_tyres),
    {0},
};
static const spool_field race_end_fields[] = {
    SPOOL_FIELD(record_race_end, race_id),
    SPOOL_FIELD(record_race_end, end_unix_ms),
    SPOOL_FIELD(record_race_end, ending),
    SPOOL_FIELD(record_race_end, as_it_stood),
    {0},
};
static const spool_field replay_fields[] = {
    SPOOL_FIELD(record_replay, race_id),
    SPOOL_FIELD(record_replay, part),
    {0},
};
static const spool_field incident_fields[] = {
    SPOOL_FIELD(record_incident, race_id),
    SPOOL_FIELD(record_incident, at_unix_ms),
    SPOOL_FIELD(record_incident, number),
    SPOOL_FIELD(record_incident, room.name),
    SPOOL_FIELD(record_incident, room.is_private),
    SPOOL_FIELD(record_incident, room.shows_past),
    SPOOL_FIELD(record_incident, kind),
    SPOOL_FIELD(record_incident, race_lap),
    SPOOL_FIELD(record_incident, at_ms),
    SPOOL_FIELD(record_incident, at_m),
    SPOOL_FIELD(record_incident, impact_mm_s),
    SPOOL_FIELD(record_incident, grid),
    SPOOL_FIELD(record_incident, other_grid),
    SPOOL_FIELD(record_incident, driver),
    SPOOL_FIELD(record_incident, other),
    SPOOL_FIELD(record_incident, lost_ms),
    SPOOL_FIELD(record_incident, other_lost_ms),
    SPOOL_FIELD(record_incident, reason),
    SPOOL_FIELD(record_incident, is_blamed),
    SPOOL_FIELD(record_incident, black_flag),
    SPOOL_FIELD(record_incident, penalty_ms),
    {0},
};
static const spool_field protest_fields[] = {
    SPOOL_FIELD(record_protest, race_id), SPOOL_FIELD(record_protest, at_unix_ms),
    SPOOL_FIELD(record_protest, number),  SPOOL_FIELD(record_protest, grid),
    SPOOL_FIELD(record_protest, text),    {0},
};
static const spool_field driver_fields[] = {
    SPOOL_FIELD(record_driver, key),           SPOOL_FIELD(record_driver, name),
    SPOOL_FIELD(record_driver, is_bot),        SPOOL_FIELD(record_driver, livery.colour),
    SPOOL_FIELD(record_driver, livery.number), {0},
};
static const spool_field ban_fields[] = {
    SPOOL_FIELD(record_ban, by_address),    SPOOL_FIELD(record_ban, target),
    SPOOL_FIELD(record_ban, prefix_bits),   SPOOL_FIELD(record_ban, label),
    SPOOL_FIELD(record_ban, reason),        SPOOL_FIELD(record_ban, since_unix_ms),
    SPOOL_FIELD(record_ban, until_unix_ms), {0},
};
static const spool_field mute_fields[] = {
    SPOOL_FIELD(record_mute, target),
    SPOOL_FIELD(record_mute, label),
    SPOOL_FIELD(record_mute, until_unix_ms),
    {0},
};
static const spool_field log_fields[] = {
    SPOOL_FIELD(record_log, at_unix_ms),
    SPOOL_FIELD(record_log, race_id),
    SPOOL_FIELD(record_log, actor),
    SPOOL_FIELD(record_log, action),
    SPOOL_FIELD(record_log, subject),
    SPOOL_FIELD(record_log, detail),
    {0},
};
static const spool_field room_fields[] = {
    SPOOL_FIELD(record_room, name),
    SPOOL_FIELD(record_room, is_private),
    SPOOL_FIELD(record_room, shows_past),
    {0},
};
static const spool_field championship_fields[] = {
    SPOOL_FIELD(record_championship, name),
    SPOOL_FIELD(record_championship, points),
    SPOOL_FIELD(record_championship, fastest_lap_points),
    SPOOL_FIELD(record_championship, dropped_scores),
    SPOOL_FIELD(record_championship, pole_points),
    SPOOL_FIELD(record_championship, places),
    {0},
};
static const spool_field lineup_fields[] = {
    SPOOL_FIELD(record_lineup, driver),
    SPOOL_FIELD(record_lineup, team),
    SPOOL_FIELD(record_lineup, colour),
    SPOOL_FIELD(record_lineup, is_entered),
    {0},
};
static const spool_field scale_fields[] = {
    SPOOL_FIELD(record_scale, championship), SPOOL_FIELD(record_scale, session),
    SPOOL_FIELD(record_scale, points),       SPOOL_FIELD(record_scale, fastest_lap_points),
    SPOOL_FIELD(record_scale, pole_points),  {0},
};
static const spool_field no_fields[] = {{0}};
static const spool_field fixture_fields[] = {
    SPOOL_FIELD(record_fixture, room.name),
    SPOOL_FIELD(record_fixture, room.is_private),
    SPOOL_FIELD(record_fixture, room.shows_past),
    SPOOL_FIELD(record_fixture, championship),
    SPOOL_FIELD(record_fixture, name),
    SPOOL_FIELD(record_fixture, course),
    SPOOL_FIELD(record_fixture, start_unix_ms),
    SPOOL_FIELD(record_fixture, late_start_s),
    {0},
};
static const spool_field sign_up_fields[] = {
    SPOOL_FIELD(record_sign_up, driver.key),
    SPOOL_FIELD(record_sign_up, driver.name),
    SPOOL_FIELD(record_sign_up, driver.is_bot),
    SPOOL_FIELD(record_sign_up, driver.livery.colour),
    SPOOL_FIELD(record_sign_up, driver.livery.number),
    SPOOL_FIELD(record_sign_up, championship),
    SPOOL_FIELD(record_sign_up, at_unix_ms),
    SPOOL_FIELD(record_sign_up, withdraws),
    {0},
};
static const spool_field event_fields[] = {
    SPOOL_FIELD(record_event, name),
    SPOOL_FIELD(record_event, course),
    SPOOL_FIELD(record_event, room.name),
    SPOOL_FIELD(record_event, room.is_private),
    SPOOL_FIELD(record_event, room.shows_past),
    SPOOL_FIELD(record_event, opens_unix_ms),
    SPOOL_FIELD(record_event, closes_unix_ms),
    {0},
};
static const spool_field mark_fields[] = {
    SPOOL_FIELD(record_mark, name),
    SPOOL_FIELD(record_mark, value),
    {0},
};

const spool_kind spool_kinds[] = {
    {RECORD_LAP, "lap", lap_fields, NULL, 0},
    {RECORD_RACE_START, "race_start", race_start_fields, entrant_fields, sizeof(record_entrant)},
    {RECORD_ROUND, "round", round_fields, NULL, 0},
    {RECORD_SESSION, "session", session_fields, NULL, 0},
    {RECORD_QUALIFYING_END, "qualifying_end", session_fields, entrant_fields,
     sizeof(record_entrant)},
    {RECORD_RACE_ENTRY, "race_entry", race_entry_fields, entrant_fields, sizeof(record_entrant)},
    {RECORD_RACE_END, "race_end", race_end_fields, entrant_fields, sizeof(record_entrant)},
    {RECORD_PIT_STOP, "pit_stop", pit_stop_fields, NULL, 0},
    {RECORD_REPLAY, "replay", replay_fields, NULL, 0},
    {RECORD_INCIDENT, "incident", incident_fields, NULL, 0},
    {RECORD_PROTEST, "protest", protest_fields, NULL, 0},
    {RECORD_ENROLLED, "enrolled", driver_fields, NULL, 0},
    {RECORD_BAN, "ban", ban_fields, NULL, 0},
    {RECORD_UNBAN, "unban", ban_fields, NULL, 0},
    {RECORD_MUTE, "mute", mute_fields, NULL, 0},
    {RECORD_LOG, "log", log_fields, NULL, 0},
    {RECORD_ROOM, "room", room_fields, NULL, 0},
    {RECORD_CHAMPIONSHIP, "championship", championship_fields, lineup_fields,
     sizeof(record_lineup)},
    {RECORD_SCALE, "scale", scale_fields, NULL, 0},
    {RECORD_CALENDAR, "calendar", no_fields, fixture_fields, sizeof(record_fixture)},
    {RECORD_SIGN_UP, "sign_up", sign_up_fields, NULL, 0},
    {RECORD_EVENT, "event", event_fields, NULL, 0},
    {RECORD_MARK, "mark", mark_fields, NULL, 0},
    {0},
};
