/* Decodes a member's requests and hands each to its part. */
#include "common/wire/arena.h"
#include "server/core/league/inside.h"

static void send_course(league *all, league_member *member)
{
    if (member->fetched)
        return;
    member->fetched = true;
    const course *source = &room_facts_of(member->room).track->course;
    Chicane__CourseData data = CHICANE__COURSE_DATA__INIT;
    data.course = (ProtobufCBinaryData){source->wire_bytes, (uint8_t *)source->wire};
    member_send(&all->shared, member, EVENT(COURSE, course, &data));
}

static void take_ready(league_member *member, const ProtobufCBinaryData *digest)
{
    if (!member->ready && digest->len == COURSE_DIGEST_BYTES &&
        memcmp(digest->data, room_facts_of(member->room).track->digest, COURSE_DIGEST_BYTES) == 0)
        room_set_ready(member);
}

static void act_in_room(league *all, league_member *member, const Chicane__Request *request)
{
    switch (request->kind_case) {
    case CHICANE__REQUEST__KIND_FETCH_COURSE:
        send_course(all, member);
        break;
    case CHICANE__REQUEST__KIND_READY:
        take_ready(member, &request->ready->digest);
        break;
    case CHICANE__REQUEST__KIND_CHAT:
        chat_receive(all, member, request->chat);
        break;
    case CHICANE__REQUEST__KIND_WINGS:
        join_take_wings(member, request->wings);
        if (room_facts_of(member->room).kind == SESSION_PRACTICE)
            room_restart_lap(member);
        break;
    case CHICANE__REQUEST__KIND_PIT:
        room_order_pit(member, join_pit_order(request->pit));
        break;
    case CHICANE__REQUEST__KIND_RESTART_LAP:
        room_restart_lap(member);
        break;
    case CHICANE__REQUEST__KIND_LEAVE_ROOM:
        league_log(&all->shared, "%s left %s", member->name, member->room->label);
        member_leave_room(all, member);
        break;
    default: /* From a newer client. */
        break;
    }
}

void league_request(league *all, league_member *member, const uint8_t *bytes, size_t request_bytes)
{
    _Alignas(8) uint8_t memory[4096];
    arena scratch;
    if (!member_within_limit(all, member, LIMIT_REQUESTS, true)) {
        member_expel(all, member, REFUSAL(TOO_FAST), "too many requests");
        return;
    }
    const Chicane__Request *request =
        request_bytes > LEAGUE_REQUEST_BYTES_MAX
            ? NULL
            : chicane__request__unpack(arena_start(&scratch, memory, sizeof memory), request_bytes,
                                       bytes);
    if (!request) {
        member_expel(all, member, REFUSAL(BAD_REQUEST), "a request could not be read");
        return;
    }
    switch (request->kind_case) {
    case CHICANE__REQUEST__KIND_JOIN:
        join_room(all, member, request->join);
        break;
    case CHICANE__REQUEST__KIND_LIST_ROOMS:
        queries_rooms(all, member);
        break;
    case CHICANE__REQUEST__KIND_BOARD:
        queries_board(all, member, request->board);
        break;
    case CHICANE__REQUEST__KIND_GHOST:
        queries_ghost(all, member, request->ghost);
        break;
    case CHICANE__REQUEST__KIND_PILOT:
        member_set_pilot(all, member, request->pilot);
        member_expel_if_helped(all, member, 0);
        break;
    case CHICANE__REQUEST__KIND_AIDS:
        if (member->ready) /* Earlier, it may be about its last room. */
            member_expel_if_helped(all, member, request->aids);
        break;
    case CHICANE__REQUEST__KIND_LIVERY:
        member_set_livery(member, request->livery);
        break;
    case CHICANE__REQUEST__KIND_PACE:
        all->shared.link.pace(all->shared.link.context, member->connection,
                              request->pace->snapshots_per_s, request->pace->bytes_per_s);
        break;
    default:
        if (member->room)
            act_in_room(all, member, request);
    }
}
