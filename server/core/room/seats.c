/* Who has which seat, and where their cars are put. */
#include <stdio.h>

#include "common/math/random.h"
#include "server/core/league/inside.h"

#define BOT_PREFIX "robot "
#define BOT_SKILL_LEAST 40
#define BOT_SKILL_MOST 90

bool seats_is_bot_name(const char *name)
{
    char folded[NAME_FOLDED_SIZE];
    size_t prefix = strlen(BOT_PREFIX);
    return name_fold(name, folded) && strncmp(folded, BOT_PREFIX, prefix) == 0 &&
           !folded[prefix + strspn(folded + prefix, "0123456789")];
}

static uint32_t take_free_seat(league_room *room)
{
    uint32_t free_seats = ~room->taken, seat = field_next_seat(&free_seats);
    room->taken |= SEAT_BIT(seat);
    room->stale_roster |= SEAT_BIT(seat);
    room->stale_rows |= SEAT_BIT(seat);
    room->stale_order = true;
    room->seats[seat].arrival = ++room->arrivals;
    room->controls[seat] = (car_controls){0};
    return seat;
}

void seats_free(league_room *room, uint32_t seat)
{
    uint32_t others = ~SEAT_BIT(seat);
    room_seat *held = &room->seats[seat];
    if (held->member)
        held->member->seat = LEAGUE_NO_SEAT;
    field_remove(&room->field, seat);
    free(held->proof_memory);
    *held = (room_seat){0};
    room->connections[seat] = NULL;
    room->taken &= others;
    room->bots &= others;
    room->done &= others;
    room->arriving &= others;
    room->stale_roster |= SEAT_BIT(seat);
    room->stale_order = true;
}

void seats_tell(league_room *room, league_member *member)
{
    if (!member || !member->ready)
        return;
    Chicane__Wings wings = CHICANE__WINGS__INIT;
    Chicane__Seat told = CHICANE__SEAT__INIT;
    bool has_car = member->seat != LEAGUE_NO_SEAT && room->field.present & SEAT_BIT(member->seat);
    if (has_car) {
        car_setup fitted = room->field.racers[member->seat].car.setup;
        wings.front = (uint32_t)fitted.front_wing;
        wings.rear = (uint32_t)fitted.rear_wing;
        told.wings = &wings;
        told.seat = (uint32_t)member->seat;
        told.grid = room->seats[member->seat].entry.grid;
        room->connections[member->seat] = member->connection;
    } else {
        told.role = !member->drives         ? CHICANE__SEAT__ROLE__SPECTATING
                    : session_is_open(room) ? CHICANE__SEAT__ROLE__WAITING_FOR_SEAT
                                            : CHICANE__SEAT__ROLE__WAITING_FOR_SESSION;
    }
    member_send(room->all, member, EVENT(SEAT, seat, &told));
    room->all->link.place(room->all->link.context, member->connection, &room->stage,
                          has_car ? member->seat : LEAGUE_NO_SEAT);
}

static car_setup wings_of(const room_seat *held)
{
    return held->member ? held->member->wings : CAR_DEFAULT_SETUP;
}

static void put_down(league_room *room, uint32_t seat, uint32_t entrant, const racer *placed)
{
    field_place(&room->field, seat, entrant, placed);
    room->arriving &= ~SEAT_BIT(seat);
    if (room->bots & SEAT_BIT(seat))
        pilot_init(&room->seats[seat].bot, room->seats[seat].skill, random_next(&room->random));
    else
        proof_abandon(&room->proofs[seat]);
}

void seats_put_on_run_up(league_room *room, uint32_t seat, bool into_traffic)
{
    racer placed;
    bool contact = room->field.contact;
    racer_init_for_run_up(&placed, &room->track->road, contact ? seat : 0,
                          wings_of(&room->seats[seat]), random_next(&room->random));
    put_down(room, seat, seat, &placed);
    if (contact && into_traffic) {
        field_set_intangible(&room->field, seat, true);
        room->arriving |= SEAT_BIT(seat);
    }
    seats_tell(room, room->seats[seat].member);
}

void seats_put_on_grid(league_room *room, uint32_t seat)
{
    racer placed;
    room_seat *held = &room->seats[seat];
    racer_init_on_grid(&placed, &room->track->road, held->entry.grid - 1U, wings_of(held),
                       random_next(&room->random),
                       (int32_t)(room->start_tick - (room->all->tick + 1)), true);
    put_down(room, seat, held->entry.grid, &placed);
    seats_tell(room, held->member);
}

static uint32_t deserted_seats(const league_room *room)
{
    uint32_t deserted = 0;
    FOR_EACH_SEAT (seat, room->taken & ~room->bots)
        if (!room->seats[seat].member)
            deserted |= SEAT_BIT(seat);
    return deserted;
}

int seats_find_deserted(const league_room *room, const uint8_t *key)
{
    FOR_EACH_SEAT (seat, deserted_seats(room))
        if (memcmp(room->seats[seat].driver.key, key, LEAGUE_KEY_BYTES) == 0)
            return (int)seat;
    return LEAGUE_NO_SEAT;
}

void seats_occupy(league_room *room, uint32_t seat, league_member *member)
{
    room_seat *held = &room->seats[seat];
    member->seat = (int)seat;
    held->member = member;
    memcpy(held->driver.key, member->key, sizeof held->driver.key);
    memcpy(held->driver.name, member->name, sizeof held->driver.name);
    held->driver.livery = member->livery;
    if (!held->proof_memory) {
        held->proof_memory = memory_or_abort(malloc(PROOF_MAX_BYTES));
        proof_recorder_init(&room->proofs[seat], held->proof_memory, PROOF_MAX_BYTES);
    }
    room->stale_roster |= SEAT_BIT(seat);
}

/* A bot gives way first, and then the time of a driver who has left. */
static bool find_seat(league_room *room, league_member *member)
{
    int seat = seats_find_deserted(room, member->key);
    if (seat == LEAGUE_NO_SEAT && field_count_seats(room->taken) >= room->rules->cars) {
        uint32_t spare = room->bots ? room->bots : deserted_seats(room);
        if (!spare)
            return false;
        seats_free(room, 31U - (uint32_t)__builtin_clz(spare));
        announce_roster(room, NULL);
    }
    seats_occupy(room, seat == LEAGUE_NO_SEAT ? take_free_seat(room) : (uint32_t)seat, member);
    return true;
}

void seats_offer(league_room *room, league_member *member)
{
    if (member->drives && session_is_open(room) && find_seat(room, member))
        seats_put_on_run_up(room, (uint32_t)member->seat, true);
}

void seats_give_up(league_room *room, league_member *member)
{
    if (member->seat == LEAGUE_NO_SEAT)
        return;
    uint32_t seat = (uint32_t)member->seat;
    room_seat *held = &room->seats[seat];
    bool has_result =
        room_is_racing(room) || (room->kind == SETTINGS_QUALIFYING && held->entry.best_lap_ms != 0);
    if (!has_result) {
        seats_free(room, seat);
        return;
    }
    if (room_is_racing(room))
        race_retire(room, seat);
    field_remove(&room->field, seat);
    member->seat = LEAGUE_NO_SEAT;
    held->member = NULL;
    room->connections[seat] = NULL;
    room->stale_roster |= SEAT_BIT(seat);
}

/* Returns the seats of the bots that it added. */
static uint32_t balance_bots(league_room *room)
{
    uint32_t cars = room->rules->cars, people = field_count_seats(room->taken & ~room->bots),
             added = 0;
    people = people > room->driver_count ? people : room->driver_count;
    uint32_t space = cars > people ? cars - people : 0;
    uint32_t wanted = space < room->rules->bots ? space : room->rules->bots;
    while (field_count_seats(room->bots) > wanted)
        seats_free(room, 31U - (uint32_t)__builtin_clz(room->bots));
    while (field_count_seats(room->bots) < wanted) {
        uint32_t seat = take_free_seat(room);
        room_seat *held = &room->seats[seat];
        held->driver.is_bot = true;
        held->skill = (unsigned)random_between(&room->random, BOT_SKILL_LEAST, BOT_SKILL_MOST);
        snprintf(held->driver.name, sizeof held->driver.name, BOT_PREFIX "%u", seat + 1);
        added |= SEAT_BIT(seat);
        room->bots |= SEAT_BIT(seat);
    }
    return added;
}

void seats_settle_bots(league_room *room)
{
    if (session_is_open(room))
        FOR_EACH_SEAT (seat, balance_bots(room))
            seats_put_on_run_up(room, seat, true);
}

void seats_deal(league_room *room)
{
    league_member *member;
    bool anyone_ready = false;
    TAILQ_FOREACH (member, &room->members, in_room) {
        anyone_ready |= member->ready;
        if (member->ready && member->drives && member->seat == LEAGUE_NO_SEAT)
            find_seat(room, member);
    }
    FOR_EACH_SEAT (seat, deserted_seats(room))
        seats_free(room, seat);
    if (anyone_ready)
        balance_bots(room);
}
