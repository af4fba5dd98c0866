/* Members' questions about rooms, boards and ghosts, and the store's answers to them. */
#include "server/core/league/inside.h"

#define ROOMS_LISTED_MAX 32
#define BOARD_ROWS_DEFAULT 10
#define BACKLOG_BYTES_MAX 4096 /* A client that is still receiving one answer gets no other. */

static bool may_ask(league *all, league_member *member)
{
    return member_within_limit(all, member, LIMIT_QUERIES, true) &&
           member_facts(all, member).queued_bytes <= BACKLOG_BYTES_MAX;
}

static void describe_venue(const league *all, const league_member *asker, const venue *place,
                           Chicane__RoomList__Room *listed)
{
    const settings_room *rules = place->rules;
    const league_room *room = TAILQ_FIRST(&place->copies);
    chicane__room_list__room__init(listed);
    listed->name = (char *)place->name;
    listed->capacity = rules->cars * rules->copies;
    listed->password = rules->password != NULL;
    listed->entry_list = settings_room_has_entry_list(rules);
    listed->contact = rules->contact;
    listed->races = !settings_room_is_endless(rules);
    if (listed->capacity > all->shared.current->max_clients)
        listed->capacity = all->shared.current->max_clients;
    if (!(asker->room && asker->room->place == place) &&
        !access_may_see(&all->access, asker->key, rules))
        return;
    room_facts facts = room ? room_facts_of(room) : room_facts_of_empty(place, &all->shared);
    listed->track = (char *)facts.track->name;
    listed->kind = (Chicane__Session__Kind)facts.kind;
    TAILQ_FOREACH (room, &place->copies, in_venue)
        listed->drivers += room_facts_of(room).driver_count;
}

void queries_rooms(league *all, league_member *member)
{
    if (!may_ask(all, member))
        return;
    Chicane__RoomList__Room rooms[ROOMS_LISTED_MAX], *listed[ROOMS_LISTED_MAX];
    Chicane__RoomList list = CHICANE__ROOM_LIST__INIT;
    list.server = all->shared.current->name;
    list.rooms = listed;
    const venue *place;
    TAILQ_FOREACH (place, &all->venues, in_league) {
        if (!place->rules || list.n_rooms == ROOMS_LISTED_MAX)
            break;
        listed[list.n_rooms] = &rooms[list.n_rooms];
        describe_venue(all, member, place, listed[list.n_rooms++]);
    }
    member_send(&all->shared, member, EVENT(ROOMS, rooms, &list));
}

static record query_from(const league_member *member, record_kind kind)
{
    room_facts facts = room_facts_of(member->room);
    record item = {.kind = kind, .ticket = member->ticket, .query = {.first_rank = 1}};
    memcpy(item.query.course, facts.track->digest, sizeof item.query.course);
    item.query.car = (uint8_t)room_car_of(member);
    memcpy(item.query.key, member->key, sizeof item.query.key);
    const settings_room *latest = member->room->place->rules;
    item.query.room = league_record_room(latest ? latest : facts.rules);
    if (facts.event)
        memcpy(item.query.event, facts.event, NAME_SIZE);
    return item;
}

static void send_busy_board(const league *all, const league_member *member)
{
    Chicane__Board board = CHICANE__BOARD__INIT;
    board.busy = true;
    member_send(&all->shared, member, EVENT(BOARD, board, &board));
}

void queries_board(league *all, league_member *member, const Chicane__BoardQuery *query)
{
    if (!member->room || !may_ask(all, member)) {
        send_busy_board(all, member);
        return;
    }
    record item = query_from(member, RECORD_QUERY_BOARD);
    item.query.first_rank += query->skip < INT32_MAX ? query->skip : INT32_MAX;
    item.query.rows = query->count == 0                      ? BOARD_ROWS_DEFAULT
                      : query->count < RECORD_MAX_BOARD_ROWS ? query->count
                                                             : RECORD_MAX_BOARD_ROWS;
    league_record(&all->shared, &item);
}

void queries_ghost(league *all, league_member *member, const Chicane__GhostQuery *query)
{
    if (!member->room || !may_ask(all, member)) {
        Chicane__Ghost ghost = CHICANE__GHOST__INIT;
        ghost.busy = true;
        member_send(&all->shared, member, EVENT(GHOST, ghost, &ghost));
        return;
    }
    record item = query_from(member, RECORD_QUERY_GHOST);
    item.query.lap_id = query->lap_id < INT64_MAX ? (int64_t)query->lap_id : INT64_MAX;
    item.query.own_best = query->own_best;
    league_record(&all->shared, &item);
}

static Chicane__Board__Row *fill_board_row(Chicane__Board__Row *row, const answer_row *stored)
{
    chicane__board__row__init(row);
    row->rank = stored->rank;
    row->driver = (char *)stored->driver;
    row->lap_ms = stored->lap_ms;
    row->n_sector_ms = RECORD_SECTORS;
    row->sector_ms = (uint32_t *)stored->sector_ms;
    row->lap_id = (uint64_t)stored->lap_id;
    row->pilot = stored->autopilot;
    return row;
}

static void send_board(const league *all, const league_member *member, const record_answer *answer)
{
    if (!answer->ok || !member->room) {
        send_busy_board(all, member);
        return;
    }
    Chicane__Board__Row own, rows[RECORD_MAX_BOARD_ROWS], *listed[RECORD_MAX_BOARD_ROWS];
    const answer_row *stored = answer->payload;
    Chicane__Board board = CHICANE__BOARD__INIT;
    board.rows = listed;
    board.board_size = answer->board.board_size;
    board.track = (char *)room_facts_of(member->room).track->name;
    for (size_t i = 0; i < answer->board.row_count && i < RECORD_MAX_BOARD_ROWS; i++)
        listed[board.n_rows++] = fill_board_row(&rows[i], &stored[i]);
    if (answer->board.own.rank)
        board.own = fill_board_row(&own, &answer->board.own);
    member_send(&all->shared, member, EVENT(BOARD, board, &board));
}

static void send_ghost(const league *all, const league_member *member, const record_answer *answer)
{
    Chicane__Ghost ghost = CHICANE__GHOST__INIT;
    if (answer->ok && member_facts(all, member).queued_bytes > BACKLOG_BYTES_MAX) {
        ghost.busy = true;
    } else if (answer->ok) {
        ghost.lap_id = (uint64_t)answer->ghost.lap_id;
        ghost.driver = (char *)answer->ghost.driver;
        ghost.lap_ms = answer->ghost.lap_ms;
        ghost.proof = (ProtobufCBinaryData){answer->payload_bytes, (uint8_t *)answer->payload};
    }
    member_send(&all->shared, member, EVENT(GHOST, ghost, &ghost));
}

static void send_saved(const league *all, const league_member *member, const record_answer *answer)
{
    if (!answer->ok) {
        member_notice(&all->shared, member, "Your lap was not saved: %s", answer->message);
        return;
    }
    const answer_lap *lap = &answer->lap;
    Chicane__LapSaved saved = CHICANE__LAP_SAVED__INIT;
    saved.lap_id = (uint64_t)lap->lap_id;
    saved.lap_ms = lap->lap_ms;
    saved.valid = lap->valid;
    saved.rank = lap->on_board ? lap->rank : 0;
    saved.personal_best = lap->personal_best;
    saved.record = lap->track_record;
    saved.board_size = lap->board_size;
    saved.best_ms = lap->best_ms;
    member_send(&all->shared, member, EVENT(SAVED, saved, &saved));
    if (answer->message[0])
        member_notice(&all->shared, member, "%s", answer->message);
}

void queries_answer(league *all, const league_member *member, const record_answer *answer)
{
    if (!member)
        return;
    if (answer->kind == ANSWER_LAP)
        send_saved(all, member, answer);
    else if (answer->kind == ANSWER_BOARD)
        send_board(all, member, answer);
    else if (answer->kind == ANSWER_GHOST)
        send_ghost(all, member, answer);
    else
        member_notice(&all->shared, member, "%s", answer->message);
}
