/* Who gets which seat, and where their cars are put. */
#include "common/math/random.h"
#include "server/core/room/inside.h"

#define BOT_SKILL_LEAST 40
#define BOT_SKILL_MOST 90

static uint32_t last_of(uint32_t seats)
{
    return 31U - (uint32_t)__builtin_clz(seats);
}

static uint32_t start_timing(room_parts *room, uint32_t seat)
{
    timing_seat(&room->timing, seat, room->roster.seats[seat].arrival);
    announcer_forget(&room->announcer, SEAT_BIT(seat));
    return seat;
}

/* Everyone hears of the seat's last lap first, and then that it is free. */
void seating_free(room_parts *room, uint32_t seat)
{
    tell_changes(room);
    cars_remove(&room->cars, seat);
    recorder_close_seat(&room->recorder, seat);
    timing_unseat(&room->timing, seat);
    roster_free_seat(&room->roster, seat);
    announce_flag(&room->announcer, seat, CHICANE__FLAG__FLAG_NONE);
    tell_changes(room);
}

void seating_tell(room_parts *room, league_member *member)
{
    if (!member || !member->ready)
        return;
    const race_field *field = &room->cars.field;
    const league_link *link = &room->shared->link;
    Chicane__Wings wings = CHICANE__WINGS__INIT;
    Chicane__Seat told = CHICANE__SEAT__INIT;
    bool has_car = member->seat != LEAGUE_NO_SEAT && field->present & SEAT_BIT(member->seat);
    if (has_car) {
        car_setup fitted = field->racers[member->seat].car.setup;
        wings.front = (uint32_t)fitted.front_wing;
        wings.rear = (uint32_t)fitted.rear_wing;
        wings.car = fitted.kind;
        told.wings = &wings;
        room->cars.radio.orders[member->seat] = 0; /* The client forgets it too. */
        told.seat = (uint32_t)member->seat;
        told.grid = is_racing(room) ? room->roster.seats[member->seat].grid : 0;
        room->cars.connections[member->seat] = member->connection;
    } else {
        told.role = !member->drives                   ? CHICANE__SEAT__ROLE__SPECTATING
                    : weekend_is_open(&room->weekend) ? CHICANE__SEAT__ROLE__WAITING_FOR_SEAT
                                                      : CHICANE__SEAT__ROLE__WAITING_FOR_SESSION;
    }
    member_send(room->shared, member, EVENT(SEAT, seat, &told));
    link->place(link->context, member->connection, &room->head.stage,
                has_car ? member->seat : LEAGUE_NO_SEAT);
}

void seating_choose_car(room_parts *room, uint32_t seat, bool begins)
{
    roster_seat *held = &room->roster.seats[seat];
    uint32_t kinds = room->weekend.rules->kinds;
    if (!held->has_kind || begins || room->weekend.kind == SESSION_PRACTICE)
        held->kind = held->member ? held->member->wings.kind : car_kind_in_turn(kinds, seat);
    held->kind = car_kind_among(kinds, held->kind);
    held->has_kind = true;
}

void seating_put_on_run_up(room_parts *room, uint32_t seat, bool into_traffic)
{
    seating_choose_car(room, seat, false);
    cars_put_on_run_up(&room->cars, seat, &room->roster.seats[seat], into_traffic);
    proof_abandon(&room->recorder.proofs[seat]);
    seating_tell(room, room->roster.seats[seat].member);
}

void seating_put_on_grid(room_parts *room, uint32_t seat)
{
    cars_put_on_grid(&room->cars, seat, &room->roster.seats[seat],
                     (int32_t)(room->weekend.start_tick - (room->cars.tick + 1)));
    proof_abandon(&room->recorder.proofs[seat]);
    seating_tell(room, room->roster.seats[seat].member);
}

void seating_paint(room_parts *room, uint32_t seat)
{
    roster_seat *held = &room->roster.seats[seat];
    if (!held->member)
        return;
    car_livery livery = held->member->livery, *shown = &held->driver.livery;
    const settings_team *team = settings_team_of(
        room->shared->current, room->weekend.rules->championship, held->member->name);
    if (team && team->has_colour)
        livery.colour = livery_nearest_colour(team->rgb);
    if (shown->colour != livery.colour || shown->number != livery.number)
        room->roster.changed |= SEAT_BIT(seat);
    *shown = livery;
}

void seating_occupy(room_parts *room, uint32_t seat, league_member *member)
{
    roster_occupy(&room->roster, seat, member);
    seating_paint(room, seat);
    recorder_open_seat(&room->recorder, seat);
    announcer_forget(&room->announcer, SEAT_BIT(seat)); /* It may be back under another name. */
}

/* A bot gives way first, and then the time of a driver who has left. */
static bool find_seat(room_parts *room, league_member *member)
{
    room_roster *roster = &room->roster;
    int seat = roster_find_deserted(roster, member->key);
    if (seat == LEAGUE_NO_SEAT && field_count_seats(roster->taken) >= room->weekend.rules->cars) {
        uint32_t spare = roster->bots ? roster->bots : roster_deserted(roster);
        if (!spare)
            return false;
        seating_free(room, last_of(spare));
    }
    seating_occupy(room,
                   seat == LEAGUE_NO_SEAT ? start_timing(room, roster_take_seat(roster))
                                          : (uint32_t)seat,
                   member);
    return true;
}

void seating_offer(room_parts *room, league_member *member)
{
    if (member->drives && weekend_is_open(&room->weekend) && find_seat(room, member))
        seating_put_on_run_up(room, (uint32_t)member->seat, true);
}

void seating_give_up(room_parts *room, league_member *member)
{
    if (member->seat == LEAGUE_NO_SEAT)
        return;
    uint32_t seat = (uint32_t)member->seat;
    timekeeper *keeper = &room->timing.keeper;
    bool leaves_a_result =
        is_racing(room) || keeper->sheet.is_over ||
        (room->weekend.kind == SESSION_QUALIFYING && keeper->sheet.raced[seat].best_lap_ms);
    if (!leaves_a_result) {
        seating_free(room, seat);
        return;
    }
    cars_remove(&room->cars, seat);
    roster_vacate(&room->roster, seat);
    timekeeper_count_cars(keeper, &room->cars.field);
    recorder_save_entry(&room->recorder, seat);
    tell_changes(room);
}

/* Returns the seats of the bots that it added. */
static uint32_t balance_bots(room_parts *room)
{
    room_roster *roster = &room->roster;
    uint32_t wanted = roster_bots_wanted(roster, room->weekend.rules), added = 0;
    while (field_count_seats(roster->bots) > wanted)
        seating_free(room, last_of(roster->bots));
    while (field_count_seats(roster->bots) < wanted) {
        int32_t skill = random_between(&room->cars.random, BOT_SKILL_LEAST, BOT_SKILL_MOST);
        added |= SEAT_BIT(start_timing(room, roster_add_bot(roster, (unsigned)skill)));
    }
    return added;
}

void seating_settle_bots(room_parts *room)
{
    if (weekend_is_open(&room->weekend))
        FOR_EACH_SEAT (seat, balance_bots(room))
            seating_put_on_run_up(room, seat, true);
}

void seating_deal(room_parts *room)
{
    league_member *member;
    bool anyone_ready = false;
    TAILQ_FOREACH (member, &room->roster.members, in_room) {
        anyone_ready |= member->ready;
        if (member->ready && member->drives && member->seat == LEAGUE_NO_SEAT)
            find_seat(room, member);
    }
    FOR_EACH_SEAT (seat, roster_deserted(&room->roster))
        seating_free(room, seat);
    if (anyone_ready)
        balance_bots(room);
}
