#include "server/core/room/parts/roster.h"

#include <stdio.h>
#include <string.h>

void roster_init(room_roster *roster)
{
    TAILQ_INIT(&roster->members);
}

void roster_add(room_roster *roster, league_member *member)
{
    TAILQ_INSERT_TAIL(&roster->members, member, in_room);
    ++*(member->drives ? &roster->driver_count : &roster->spectator_count);
}

void roster_remove(room_roster *roster, league_member *member)
{
    TAILQ_REMOVE(&roster->members, member, in_room);
    --*(member->drives ? &roster->driver_count : &roster->spectator_count);
}

void roster_replace(room_roster *roster, league_member *earlier, league_member *member)
{
    TAILQ_INSERT_BEFORE(earlier, member, in_room);
    TAILQ_REMOVE(&roster->members, earlier, in_room);
    member->drives = earlier->drives;
    member->seat = earlier->seat;
    earlier->seat = LEAGUE_NO_SEAT;
    roster->seats[member->seat].member = member;
}

uint32_t roster_take_seat(room_roster *roster)
{
    uint32_t free_seats = ~roster->taken, seat = field_next_seat(&free_seats);
    roster->taken |= SEAT_BIT(seat);
    roster->changed |= SEAT_BIT(seat);
    roster->seats[seat].arrival = ++roster->arrivals;
    return seat;
}

uint32_t roster_add_bot(room_roster *roster, unsigned skill)
{
    uint32_t seat = roster_take_seat(roster);
    roster_seat *held = &roster->seats[seat];
    roster->bots |= SEAT_BIT(seat);
    held->skill = skill;
    held->driver.is_bot = true;
    snprintf(held->driver.name, sizeof held->driver.name, NAME_OF_BOTS "%u", seat + 1);
    return seat;
}

void roster_occupy(room_roster *roster, uint32_t seat, league_member *member)
{
    roster_seat *held = &roster->seats[seat];
    member->seat = (int)seat;
    held->member = member;
    held->driver.livery = member->livery;
    memcpy(held->driver.key, member->key, sizeof held->driver.key);
    memcpy(held->driver.name, member->name, sizeof held->driver.name);
    roster->changed |= SEAT_BIT(seat);
}

void roster_vacate(room_roster *roster, uint32_t seat)
{
    roster_seat *held = &roster->seats[seat];
    if (held->member)
        held->member->seat = LEAGUE_NO_SEAT;
    held->member = NULL;
    roster->changed |= SEAT_BIT(seat);
}

void roster_free_seat(room_roster *roster, uint32_t seat)
{
    roster_vacate(roster, seat);
    roster->seats[seat] = (roster_seat){0};
    roster->taken &= ~SEAT_BIT(seat);
    roster->bots &= ~SEAT_BIT(seat);
}

uint32_t roster_deserted(const room_roster *roster)
{
    uint32_t deserted = 0;
    FOR_EACH_SEAT (seat, roster->taken & ~roster->bots)
        if (!roster->seats[seat].member)
            deserted |= SEAT_BIT(seat);
    return deserted;
}

int roster_find_deserted(const room_roster *roster, const uint8_t *key)
{
    FOR_EACH_SEAT (seat, roster_deserted(roster))
        if (memcmp(roster->seats[seat].driver.key, key, LEAGUE_KEY_BYTES) == 0)
            return (int)seat;
    return LEAGUE_NO_SEAT;
}

uint32_t roster_bots_wanted(const room_roster *roster, const settings_room *rules)
{
    uint32_t people = field_count_seats(roster->taken & ~roster->bots);
    people = people > roster->driver_count ? people : roster->driver_count;
    uint32_t space = rules->cars > people ? rules->cars - people : 0;
    return space < rules->bots ? space : rules->bots;
}

bool roster_is_anyone_loading(const room_roster *roster)
{
    const league_member *member;
    TAILQ_FOREACH (member, &roster->members, in_room)
        if (member->connection && member->drives && !member->ready)
            return true;
    return false;
}

bool roster_has_old_client(const room_roster *roster)
{
    const league_member *member;
    TAILQ_FOREACH (member, &roster->members, in_room)
        if (!member->knows_rules)
            return true;
    return false;
}

const league_member *roster_listener(const room_roster *roster, uint32_t seat)
{
    const league_member *member = roster->seats[seat].member;
    return member && member->ready ? member : NULL;
}

bool roster_is_bot_name(const char *name)
{
    char folded[NAME_FOLDED_SIZE];
    size_t prefix = strlen(NAME_OF_BOTS);
    return name_fold(name, folded) && strncmp(folded, NAME_OF_BOTS, prefix) == 0 &&
           !folded[prefix + strspn(folded + prefix, "0123456789")];
}
