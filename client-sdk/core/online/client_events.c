#include "client-sdk/core/online/client.h"
#include "client-sdk/core/reasons.h"
#include "client-sdk/core/words.h"
#include "common/wire/arena.h"

#include <string.h>

/* A code from a newer server counts as the table's first. */
#define LOOK_UP(table, code)                                                                       \
    ((table)[(unsigned)(code) < sizeof(table) / sizeof *(table) ? (code) : 0])

static chicane_session_kind kind_of(Chicane__Session__Kind kind)
{
    static const uint8_t kinds[] = {CHICANE_PRACTICE, CHICANE_QUALIFYING, CHICANE_RACE};
    return LOOK_UP(kinds, kind);
}

static void take_welcome(chicane_client *client, const Chicane__Welcome *welcome)
{
    if (!client->join.wanted)
        return;
    client_time_answer(client);
    client_forget_room(client);
    client->state = CHICANE_JOINING;
    client->welcomed = true;
    client->session_serial = 0;
    client->join.code[0] = '\0'; /* It is spent. */
    WORDS_COPY(client->server_name, welcome->server);
    WORDS_COPY(client->driver_name, welcome->name);
    WORDS_COPY(client->race.schedule.room, welcome->room);
    client->settled_join = client->join;
    events_say(&client->race.events, CHICANE_EVENT_JOINED, welcome->resumed != 0, welcome->room);
}

static void take_refusal(chicane_client *client, const Chicane__Refusal *refusal)
{
    chicane_reason reason = reason_of_refusal(refusal->reason);
    if (refusal->closing) {
        chicane_client_link_closed(client, reason, refusal->text, false);
        return;
    }
    client_set_reason(client, reason, refusal->text);
    client->refused_join = client->join;
    client->may_sign_up = refusal->may_sign_up;
    if (client->welcomed) {
        client->join = client->settled_join;
    } else {
        client->join.wanted = false;
        client->state = CHICANE_LOBBY;
    }
    events_say(&client->race.events, CHICANE_EVENT_REFUSED, reason, client->reason_text);
}

static void take_rooms(chicane_client *client, const Chicane__RoomList *list)
{
    WORDS_COPY(client->server_name, list->server);
    client->rooms_wanted = false;
    client->room_count = 0;
    for (size_t i = 0; i < list->n_rooms && i < CHICANE_MAX_ROOMS; i++) {
        const Chicane__RoomList__Room *listed = list->rooms[i];
        chicane_room *room = &client->rooms[client->room_count++];
        *room = (chicane_room){.kind = kind_of(listed->kind),
                               .drivers = short_count(listed->drivers),
                               .seats = short_count(listed->capacity),
                               .locked = listed->password || listed->entry_list,
                               .contact = listed->contact,
                               .races = listed->races};
        WORDS_COPY(room->name, listed->name);
        WORDS_COPY(room->track, listed->track);
    }
    events_say(&client->race.events, CHICANE_EVENT_ROOMS, 0, NULL);
}

static void require(chicane_client *client, chicane_status queued)
{
    if (queued != CHICANE_OK)
        client_give_up(client, CHICANE_REASON_TOO_SLOW);
}

static void say_ready(chicane_client *client)
{
    Chicane__Ready ready = CHICANE__READY__INIT;
    ready.digest = (ProtobufCBinaryData){sizeof client->digest, client->digest};
    Chicane__Request request = CHICANE__REQUEST__INIT;
    request.kind_case = CHICANE__REQUEST__KIND_READY;
    request.ready = &ready;
    client->meter.asking = true;
    require(client, client_request(client, &request));
}

static void take_track(chicane_client *client, const Chicane__Track *track)
{
    chicane_race *race = &client->race;
    if (track->digest.len != sizeof client->digest) {
        client_give_up(client, CHICANE_REASON_PROTOCOL);
        return;
    }
    client_forget_cars(client);
    client->state = CHICANE_JOINING;
    WORDS_COPY(race->schedule.track, track->name);
    race->scenery = scenery_of(track->scenery);
    client->aids_declared = race->stock_aids = race->own_aids = 0;
    if (race->track && memcmp(client->digest, track->digest.data, sizeof client->digest) == 0) {
        say_ready(client);
        return;
    }
    memcpy(client->digest, track->digest.data, sizeof client->digest);
    race_set_track(race, NULL);
    client->course_awaited = true;
    require(client, client_request_nothing(client, CHICANE__REQUEST__KIND_FETCH_COURSE));
}

/* The stream is in order, so a course is always that of the Track before it. */
static void take_course(chicane_client *client, ProtobufCBinaryData wire)
{
    if (!client->course_awaited)
        return;
    chicane_track *track = NULL;
    chicane_status status = CHICANE_ERR_MALFORMED;
    if (client->track_source)
        track = client->track_source(client->track_context, wire.data, wire.len);
    else
        status = chicane_track_init(client->track_memory.at, client->track_memory.bytes, wire.data,
                                    wire.len, &track);
    client->course_awaited = false;
    if (!track) {
        client_give_up(client, status == CHICANE_ERR_MEMORY ? CHICANE_REASON_COURSE_TOO_LONG
                                                            : CHICANE_REASON_PROTOCOL);
        return;
    }
    race_set_track(&client->race, track);
    say_ready(client);
}

static uint8_t at_most(uint32_t value, uint8_t most)
{
    return value < most ? (uint8_t)value : most;
}

static void take_rules(race_schedule *schedule, const Chicane__Rules *told)
{
    const Chicane__Rules classic = CHICANE__RULES__INIT;
    told = told ? told : &classic;
    schedule->kinds = (uint8_t)(told->cars & ((1U << CAR_KINDS) - 1));
    schedule->rules = (race_rules){.slipstream = told->slipstream != 0,
                                   .damage = told->damage != 0,
                                   .tyre_wear = at_most(told->tyre_wear, RULES_MAX_RATE),
                                   .fuel = at_most(told->fuel, RULES_MAX_RATE),
                                   .pit_stops = at_most(told->pit_stops, RULES_MAX_STOPS)};
}

static void take_stints(chicane_client *client, const Chicane__Stints *stints)
{
    for (size_t i = 0; i < stints->n_cars; i++) {
        const Chicane__Stints__Car *car = stints->cars[i];
        car_stint stint = {.kind = car_kind_of(car->kind),
                           .tyres = at_most(car->tyres, TYRES_HARD),
                           .from_lap = car->from_lap,
                           .stops = car->stops,
                           .drive_throughs_owed = car->drive_throughs_owed,
                           .in_pit_lane = car->in_pit_lane != 0,
                           .stopped_ms = car->stopped_ms,
                           .lane_ms = car->lane_ms};
        if (race_has_seat(&client->race, car->seat))
            race_take_stint(&client->race, car->seat, &stint, client->seated);
    }
}

static void take_session(chicane_client *client, const Chicane__Session *session)
{
    static const uint8_t phases[] = {CHICANE_PHASE_RUNNING, CHICANE_PHASE_WAITING,
                                     CHICANE_PHASE_FINISHING, CHICANE_PHASE_RESULTS};
    chicane_race *race = &client->race;
    race_schedule *schedule = &race->schedule;
    if (session->serial != client->session_serial) {
        for (unsigned car = 0; car < CHICANE_MAX_CARS; car++)
            race_forget_times(race, car);
        race->was_on_grid = false;
        race_show_flag(race, CHICANE_FLAG_NONE);
    }
    client->session_serial = session->serial;
    WORDS_COPY(schedule->event, session->event);
    schedule->kind = kind_of(session->kind);
    schedule->phase = LOOK_UP(phases, session->phase);
    schedule->contact = session->contact;
    take_rules(schedule, session->rules);
    schedule->timed = session->timed;
    schedule->laps = short_count(session->laps);
    schedule->lights_tick = session->lights_tick;
    schedule->start_tick = session->start_tick;
    schedule->end_tick = session->end_tick;
    schedule->scheduled_unix_s = session->scheduled_unix_s;
    schedule->bans_autopilot = session->bans_autopilot;
    if (schedule->banned_aids != session->banned_aids)
        client->aids_declared = 0; /* The server judges them as they are declared. */
    schedule->banned_aids = session->banned_aids;
    race->stock_aids &= ~session->banned_aids;
    events_say(&race->events, CHICANE_EVENT_SESSION, 0, NULL);
}

static void take_points(chicane_race *race, const Chicane__Points *told)
{
    memset(race->scores, 0, sizeof race->scores);
    for (size_t i = 0;
         i < told->seats.len && i < told->n_points && i < told->n_totals && i < told->n_positions;
         i++)
        if (race_has_seat(race, told->seats.data[i]))
            race->scores[told->seats.data[i]] = (chicane_score){
                short_count(told->points[i]), short_count(told->positions[i]), told->totals[i]};
}

static void free_seat(chicane_race *race, unsigned car)
{
    if (race_has_seat(race, car))
        race_say_car(race, CHICANE_EVENT_CAR_LEFT, car, 0, 0);
    race_unseat(race, car);
}

static void take_roster(chicane_race *race, const Chicane__Roster *roster)
{
    uint32_t unlisted = roster->whole ? race->seats : 0;
    for (size_t i = 0; i < roster->n_drivers; i++) {
        const Chicane__Roster__Driver *driver = roster->drivers[i];
        if (driver->seat >= CHICANE_MAX_CARS)
            continue;
        chicane_standing *row = &race->standings[driver->seat];
        char name[CHICANE_NAME_BYTES];
        WORDS_COPY(name, driver->name);
        unlisted &= ~(1U << driver->seat);
        if (!race_has_seat(race, driver->seat) || strcmp(name, row->name) != 0) {
            free_seat(race, driver->seat);
            if (!name[0])
                continue;
            race_seat(race, driver->seat, name);
            race_say_car(race, CHICANE_EVENT_CAR_JOINED, driver->seat, 0, 0);
        }
        row->autopilot = driver->bot || driver->pilot;
        row->away = driver->away;
        race->liveries[driver->seat] = livery_of(driver->colour, driver->number);
    }
    while (unlisted)
        free_seat(race, field_next_seat(&unlisted));
}

static void take_seat(chicane_client *client, const Chicane__Seat *seat)
{
    static const uint8_t roles[] = {CHICANE_DRIVING, CHICANE_SPECTATING,
                                    CHICANE_WAITING_FOR_SESSION, CHICANE_WAITING_FOR_SEAT};
    bool known = (unsigned)seat->role < sizeof roles && seat->seat < CHICANE_MAX_CARS;
    client_time_answer(client);
    client_take_seat(client, known ? roles[seat->role] : CHICANE_SPECTATING, seat->seat);
}

static void take_row(chicane_client *client, const Chicane__Timing__Row *timed)
{
    static const uint8_t statuses[] = {CHICANE_RUNNING, CHICANE_FINISHED, CHICANE_UNFINISHED,
                                       CHICANE_RETIRED, CHICANE_DISQUALIFIED};
    chicane_race *race = &client->race;
    chicane_standing *row = &race->standings[timed->seat];
    uint16_t laps_before = row->laps;
    row->status = LOOK_UP(statuses, timed->status);
    row->laps = short_count(timed->laps);
    row->laps_behind = short_count(timed->laps_down);
    row->gap_ms = timed->gap_ms;
    row->last_lap_ms = timed->last_lap_ms;
    row->best_lap_ms = timed->best_lap_ms;
    row->total_ms = timed->total_ms;
    row->penalty_ms = timed->penalty_ms;
    if (!client->seated) /* What comes before the Seat is the story so far, not news. */
        return;
    bool own = client->role == CHICANE_DRIVING && client->seat == timed->seat;
    if (row->laps > laps_before && !own)
        race_say_car(race, CHICANE_EVENT_LAP, timed->seat, row->laps, row->last_lap_ms);
}

static void take_gaps(chicane_race *race, const Chicane__Timing *timing)
{
    const chicane_standing *first = &race->standings[race->order[0]];
    uint32_t gap_cs = 0;
    for (unsigned i = 0; i < race->order_count; i++) {
        chicane_standing *row = &race->standings[race->order[i]];
        if (i == 0) {
            row->gap_ms = 0;
        } else if (race->schedule.kind != CHICANE_RACE) {
            bool is_slower = row->best_lap_ms > first->best_lap_ms;
            row->gap_ms = is_slower ? row->best_lap_ms - first->best_lap_ms : 0;
        } else if (i <= timing->n_gap_steps_cs) {
            gap_cs += timing->gap_steps_cs[i - 1];
            row->gap_ms = row->status == CHICANE_FINISHED ? row->gap_ms : gap_cs * 10;
        }
    }
}

static void take_timing(chicane_client *client, const Chicane__Timing *timing)
{
    chicane_race *race = &client->race;
    if (timing->order.len > 0)
        race_set_order(race, timing->order.data, timing->order.len);
    for (size_t i = 0; i < timing->n_rows; i++)
        if (race_has_seat(race, timing->rows[i]->seat))
            take_row(client, timing->rows[i]);
    take_gaps(race, timing);
    race_tell_finishers(race, client->seated);
}

static chicane_event own_event(const chicane_client *client, chicane_event_type type, unsigned code,
                               uint32_t time_ms)
{
    chicane_event event = {
        .type = type, .car = (int)client->seat, .code = code, .time_ms = time_ms};
    memcpy(event.name, client->driver_name, sizeof event.name);
    return event;
}

static void say_sector(chicane_client *client, uint32_t sector, uint32_t sector_ms)
{
    chicane_event event = own_event(client, CHICANE_EVENT_SECTOR, sector, sector_ms);
    if (sector < CHICANE_SECTORS)
        events_push(&client->race.events, &event);
}

static void take_lap(chicane_client *client, const Chicane__LapDone *lap)
{
    if (lap->n_sector_ms == CHICANE_SECTORS)
        say_sector(client, CHICANE_SECTORS - 1, lap->sector_ms[CHICANE_SECTORS - 1]);
    race_confirm_lap(&client->race, lap->lap_ms, lap->valid);
    chicane_event event = own_event(client, CHICANE_EVENT_LAP, lap->number, lap->lap_ms);
    event.valid = lap->valid;
    events_push(&client->race.events, &event);
}

static void take_saved(chicane_client *client, const Chicane__LapSaved *saved)
{
    chicane_event event = own_event(client, CHICANE_EVENT_LAP_SAVED, 0, saved->lap_ms);
    event.lap_id = saved->lap_id;
    event.rank = saved->rank;
    event.valid = saved->valid;
    event.best = saved->personal_best;
    event.record = saved->record;
    events_push(&client->race.events, &event);
}

static void take_spoiled(chicane_client *client, const Chicane__LapSpoiled *spoiled)
{
    static const uint8_t faults[] = {CHICANE_LAP_OFF_TRACK, CHICANE_LAP_CUT, CHICANE_LAP_CONTACT,
                                     CHICANE_LAP_RESET};
    /* The server does not tell the rarer faults apart, but the predicted car does. */
    uint32_t rare = client->own.now.lap.faults & (LAP_JUMP_START | LAP_TOO_LONG);
    chicane_lap_fault fault = (unsigned)spoiled->reason < sizeof faults
                                  ? faults[spoiled->reason]
                                  : race_fault_of(rare | LAP_RUN_UP);
    if (fault == CHICANE_LAP_CONTACT && (spoiled->barrier || !client->race.schedule.contact))
        fault = CHICANE_LAP_BARRIER;
    race_say_fault(&client->race, fault);
}

static void take_penalty(chicane_race *race, const Chicane__Penalty *penalty)
{
    if (race_has_seat(race, penalty->seat))
        race_say_penalty(race, penalty->seat,
                         (unsigned)penalty->reason < ALL_OFFENCES ? (offence)penalty->reason : 0,
                         penalty->penalty_ms);
}

static void take_chat(chicane_race *race, const Chicane__Chat *chat)
{
    chicane_event event = event_of(chat->from[0] ? CHICANE_EVENT_CHAT : CHICANE_EVENT_NOTICE, 0);
    WORDS_COPY(event.name, chat->from);
    WORDS_COPY(event.text, chat->text);
    events_push(&race->events, &event);
}

static void take_room_event(chicane_client *client, const Chicane__Event *event)
{
    static const uint8_t flags[] = {CHICANE_FLAG_NONE, CHICANE_FLAG_BLUE, CHICANE_FLAG_CHEQUERED,
                                    CHICANE_FLAG_BLACK};
    chicane_race *race = &client->race;
    switch (event->kind_case) {
    case CHICANE__EVENT__KIND_TRACK:
        take_track(client, event->track);
        break;
    case CHICANE__EVENT__KIND_COURSE:
        take_course(client, event->course->course);
        break;
    case CHICANE__EVENT__KIND_SESSION:
        take_session(client, event->session);
        break;
    case CHICANE__EVENT__KIND_ROSTER:
        take_roster(race, event->roster);
        break;
    case CHICANE__EVENT__KIND_SEAT:
        take_seat(client, event->seat);
        break;
    case CHICANE__EVENT__KIND_TIMING:
        take_timing(client, event->timing);
        break;
    case CHICANE__EVENT__KIND_STINTS:
        take_stints(client, event->stints);
        break;
    case CHICANE__EVENT__KIND_SPLIT:
        say_sector(client, event->split->sector - 1, event->split->sector_ms);
        break;
    case CHICANE__EVENT__KIND_LAP:
        take_lap(client, event->lap);
        break;
    case CHICANE__EVENT__KIND_SPOILED:
        take_spoiled(client, event->spoiled);
        break;
    case CHICANE__EVENT__KIND_FLAG:
        race_show_flag(race, LOOK_UP(flags, event->flag));
        break;
    case CHICANE__EVENT__KIND_POINTS:
        take_points(race, event->points);
        break;
    case CHICANE__EVENT__KIND_PENALTY:
        take_penalty(race, event->penalty);
        break;
    default: /* From a newer server. */
        break;
    }
}

void client_take_event(chicane_client *client, const uint8_t *bytes, size_t byte_count)
{
    arena memory;
    const Chicane__Event *event = chicane__event__unpack(
        arena_start(&memory, client->arena_memory.at, client->arena_memory.bytes), byte_count,
        bytes);
    if (!event) {
        client_give_up(client, CHICANE_REASON_PROTOCOL);
        return;
    }
    switch (event->kind_case) {
    case CHICANE__EVENT__KIND_WELCOME:
        take_welcome(client, event->welcome);
        break;
    case CHICANE__EVENT__KIND_REFUSAL:
        take_refusal(client, event->refusal);
        break;
    case CHICANE__EVENT__KIND_ROOMS:
        take_rooms(client, event->rooms);
        break;
    case CHICANE__EVENT__KIND_CHAT:
        take_chat(&client->race, event->chat);
        break;
    case CHICANE__EVENT__KIND_SAVED:
        take_saved(client, event->saved);
        break;
    case CHICANE__EVENT__KIND_BOARD:
        client_take_board(client, event->board);
        break;
    case CHICANE__EVENT__KIND_GHOST:
        client_take_ghost(client, event->ghost);
        break;
    default:
        if (client->welcomed)
            take_room_event(client, event);
    }
}
