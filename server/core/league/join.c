/* A member's way into a copy of a room. What it is allowed is for access.h to say. */
#include <stdarg.h>
#include <stdio.h>

#include "server/core/league/inside.h"

#define OUTDATED "has cars or rules that this game lacks: it needs Chicane 1.1 or later"

typedef struct {
    league *all;
    league_member *member;
    const Chicane__Join *join;
    league_member *earlier; /* Whoever is in a room with this key; it may be `member`. */
    char name[NAME_SIZE];
    venue *place;
    uint32_t copy;
} applicant;

__attribute__((format(printf, 3, 4))) static bool
refuse(const applicant *who, Chicane__Refusal__Reason reason, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    member_refuse(who->all, who->member, reason, text, REFUSAL_ALONE);
    return false;
}

static bool expel_if_banned(league *all, league_member *member)
{
    league_address address = member_facts(all, member).address;
    const record_ban *ban =
        bans_find(&all->access.bans, member->key, &address, all->shared.unix_ms);
    if (!ban || (ban->by_address && !member->connection))
        return false;
    char left[48] = "", text[512];
    if (ban->until_unix_ms)
        snprintf(left, sizeof left, " for %lld more min",
                 (long long)((ban->until_unix_ms - all->shared.unix_ms + 59999) / 60000));
    snprintf(text, sizeof text, "you are banned%s%s%s", left, ban->reason[0] ? ": " : "",
             ban->reason);
    member_expel(all, member, REFUSAL(BANNED), text);
    return true;
}

void league_moved(league *all, league_member *member)
{
    expel_if_banned(all, member);
}

void join_expel_banned(league *all)
{
    all->has_new_bans = false;
    for (league_member *member = TAILQ_FIRST(&all->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_league);
        expel_if_banned(all, member);
    }
}

static bool may_guess(const applicant *who)
{
    return member_within_limit(who->all, who->member, LIMIT_GUESSES, false) ||
           refuse(who, REFUSAL(TOO_FAST), "too many wrong passwords or codes: wait a minute");
}

static bool redeem_code(const applicant *who)
{
    league *all = who->all;
    const uint8_t *key = who->member->key;
    const directory_entry *own = directory_by_key(&all->access.drivers, key);
    /* A client that reconnects gives its used code again. */
    if (!who->join->code[0] || (own && own->enrolled && !own->has_code))
        return true;
    if (!may_guess(who))
        return false;
    const directory_entry *invited = directory_by_code(&all->access.drivers, who->join->code);
    if (!invited) {
        member_within_limit(all, who->member, LIMIT_GUESSES, true);
        return (own && own->enrolled) ||
               refuse(who, REFUSAL(BAD_CODE), "that enrolment code is wrong or has been used");
    }
    if (!access_may_redeem(&all->access, key, invited))
        return refuse(who, REFUSAL(BAD_CODE), "this key is %s's: join as %s to use that code",
                      own->name, invited->name);

    answer_driver bound = {.has_key = true, .enrolled = true, .had_key = invited->has_key};
    memcpy(bound.name, invited->name, sizeof bound.name);
    memcpy(bound.key, key, sizeof bound.key);
    memcpy(bound.was_key, invited->key, sizeof bound.was_key);
    record item = {.kind = RECORD_ENROLLED};
    memcpy(item.driver.name, bound.name, sizeof bound.name);
    memcpy(item.driver.key, key, sizeof item.driver.key);
    league_record(&all->shared, &item);
    members_update_driver(all, &bound);
    return true;
}

static bool choose_name(applicant *who)
{
    const uint8_t *key = who->member->key;
    const char *asked = who->join->name;
    const directory_entry *own = directory_by_key(&who->all->access.drivers, key);
    if (own) {
        memcpy(who->name, own->name, sizeof who->name);
        return true;
    }
    if (*asked && name_fault(asked))
        return refuse(who, REFUSAL(BAD_NAME), "the name %s", name_fault(asked));
    if (*asked)
        snprintf(who->name, sizeof who->name, "%s", asked);
    else
        access_plain_name(key, who->name);

    const char *fault = access_name_fault(&who->all->access, key, who->name);
    const league_member *holder = member_by_looks(who->all, who->name, who->earlier);
    if (!fault && holder)
        fault = name_equal(holder->name, who->name) ? "belongs to another driver"
                                                    : "looks too like another driver's";
    return !fault || refuse(who, REFUSAL(NAME_TAKEN), "the name %s %s", who->name, fault);
}

static bool gives_password(const applicant *who)
{
    const settings_room *rules = who->place->rules;
    if (!who->join->password[0])
        return refuse(who, REFUSAL(WRONG_PASSWORD), "%s needs a password", rules->name);
    if (!may_guess(who))
        return false;
    if (access_is_password(rules, who->join->password))
        return true;
    member_within_limit(who->all, who->member, LIMIT_GUESSES, true);
    return refuse(who, REFUSAL(WRONG_PASSWORD), "that is not the password of %s", rules->name);
}

static bool refuse_entry(const applicant *who)
{
    const settings_room *rules = who->place->rules;
    char text[SIGN_UP_TEXT_SIZE];
    if (sign_ups_describe(who->all, who->member, rules, text))
        return refuse(who, REFUSAL(NOT_ENTERED), "%s; you may watch", text);
    snprintf(text, sizeof text, "%s is not on the entry list of %s; you may %swatch", who->name,
             rules->name, rules->takes_sign_ups ? "sign up, or " : "");
    member_refuse(who->all, who->member, REFUSAL(NOT_ENTERED), text,
                  rules->takes_sign_ups ? REFUSAL_OFFERS_SIGN_UP : REFUSAL_ALONE);
    return false;
}

/* Anyone who may watch a room may ask to join its championship, so a password is still needed. */
static void sign_up(const applicant *who)
{
    const settings_room *rules = who->place->rules;
    if (access_door_for(&who->all->access, who->member->key, rules, true) ==
            ACCESS_NEEDS_PASSWORD &&
        !gives_password(who))
        return;
    char text[SIGN_UP_TEXT_SIZE];
    sign_ups_ask(who->all, who->member, who->name, rules, text);
    refuse(who, REFUSAL(NOT_ENTERED), "%s", text);
}

static bool pass_the_door(const applicant *who)
{
    const settings_room *rules = who->place->rules;
    switch (access_door_for(&who->all->access, who->member->key, rules, who->join->spectate)) {
    case ACCESS_INVITED:
    case ACCESS_OPEN:
        return true;
    case ACCESS_NEEDS_CODE:
        return refuse(who, REFUSAL(NOT_ENTERED), "%s needs its enrolment code to drive in %s",
                      who->name, rules->name);
    case ACCESS_NOT_ENTERED:
        return refuse_entry(who);
    case ACCESS_NEEDS_PASSWORD:
        break;
    }
    return gives_password(who);
}

/* A weekend keeps the rules that it began with. */
static bool keeps_the_rules(const applicant *who)
{
    const league_room *room = venue_find_copy(who->place, who->copy);
    const char *fault = member_help_fault(room ? room_facts_of(room).rules : who->place->rules,
                                          who->join->declares_aids, who->join->pilot, 0);
    return !fault || who->join->spectate ||
           refuse(who, REFUSAL(UNKNOWN), "%s %s", who->place->name, fault);
}

static bool is_fit_to_drive(const applicant *who)
{
    const league *all = who->all;
    const settings_room *rules = who->place->rules;
    const directory_entry *own = directory_by_key(&all->access.drivers, who->member->key);
    uint32_t safety = own && own->safety ? own->safety : RECORD_FIRST_SAFETY;
    if (who->join->spectate)
        return true;
    if (conduct_of(&who->place->conduct, who->member->key, all->shared.unix_ms) == CONDUCT_BARRED)
        return refuse(who, REFUSAL(KICKED),
                      "the black flag keeps you out of %s for %d min; you may watch", rules->name,
                      CONDUCT_BARRED_MINUTES);
    return safety >= rules->least_safety ||
           refuse(who, REFUSAL(NOT_ENTERED),
                  "%s needs a safety rating of %u, and yours is %u; you may watch", rules->name,
                  rules->least_safety, safety);
}

static bool has_space(const applicant *who, const league_room *room)
{
    bool drives = !who->join->spectate;
    if (who->earlier && who->earlier->room == room && who->earlier->drives == drives)
        return true;
    room_facts facts = room_facts_of(room);
    return drives ? facts.driver_count < facts.rules->cars
                  : facts.spectator_count < who->place->rules->spectators;
}

/* Chooses the first copy of the room that has space, or else the lowest number not in use. */
static bool choose_copy(applicant *who)
{
    const settings_room *rules = who->place->rules;
    uint32_t unused = 1;
    const league_room *room;
    if (who->copy == 0 && who->earlier && who->earlier->room->place == who->place &&
        has_space(who, who->earlier->room))
        who->copy = who->earlier->room->copy;
    TAILQ_FOREACH (room, &who->place->copies, in_venue) {
        if (who->copy == 0 && room->copy <= rules->copies && has_space(who, room))
            who->copy = room->copy;
        unused += room->copy == unused;
    }
    who->copy = who->copy ? who->copy : unused;
    room = venue_find_copy(who->place, who->copy);
    if (room ? has_space(who, room)
             : who->copy <= rules->copies && (!who->join->spectate || rules->spectators > 0))
        return true;
    return refuse(who, REFUSAL(ROOM_FULL),
                  who->join->spectate ? "%s has no room for a spectator" : "%s is full",
                  rules->name);
}

static bool may_resume(const applicant *who)
{
    const league_member *earlier = who->earlier;
    if (!earlier || earlier->seat == LEAGUE_NO_SEAT || who->join->spectate)
        return false;
    return earlier->room->place == who->place && (!who->copy || who->copy == earlier->room->copy) &&
           name_equal(earlier->name, who->name);
}

/* A weekend that is being finished stays open to its entrants and to spectators. */
static bool is_kept_out_by_drain(const applicant *who)
{
    const access_control *access = &who->all->access;
    const uint8_t *key = who->member->key;
    if (!who->all->shared.is_draining || access_is_admin(access, key))
        return false;
    const league_room *room = venue_find_copy(who->place, who->copy);
    return !room || !drain_waits_for(room) ||
           !(who->join->spectate || room_knows_key(room, key) ||
             access_door_for(access, key, who->place->rules, false) == ACCESS_INVITED);
}

static uint8_t or_zero(uint32_t value, uint32_t most)
{
    return value <= most ? (uint8_t)value : 0;
}

void join_take_wings(league_member *member, const Chicane__Wings *wings)
{
    member->wings = CAR_DEFAULT_SETUP;
    member->start = (pit_order){0};
    if (!wings)
        return;
    member->wings = CAR_WINGS(wings->front < CAR_MAX_WING ? (int32_t)wings->front : CAR_MAX_WING,
                              wings->rear < CAR_MAX_WING ? (int32_t)wings->rear : CAR_MAX_WING);
    member->wings.kind = (uint8_t)car_kind_of(wings->car);
    member->start.tyres = or_zero(wings->tyres, TYRES_HARD);
    member->start.fuel_percent = or_zero(wings->fuel_percent, 100);
}

pit_order join_pit_order(const Chicane__PitOrder *order)
{
    if (!or_zero(order->call, PIT_DRIVE_THROUGH))
        return (pit_order){0};
    return (pit_order){.call = (uint8_t)order->call,
                       .tyres = or_zero(order->tyres, TYRES_HARD),
                       .repair = order->repair != 0,
                       .fuel_percent = or_zero(order->fuel_percent, 100)};
}

static bool is_up_to_date(const applicant *who)
{
    return who->join->knows_rules || settings_room_is_classic(who->place->rules) ||
           refuse(who, REFUSAL(CLIENT_TOO_OLD), "%s " OUTDATED, who->place->name);
}

void join_expel_outdated(league *all, league_room *room)
{
    if (settings_room_is_classic(room_facts_of(room).rules))
        return;
    for (league_member *member = room_first_member(room), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_room);
        if (!member->knows_rules && member->connection)
            member_expel(all, member, REFUSAL(CLIENT_TOO_OLD), "this room now " OUTDATED);
    }
}

static void welcome(const applicant *who, bool resumed)
{
    league *all = who->all;
    league_member *member = who->member;
    const Chicane__Join *join = who->join;
    member->knows_rules = join->knows_rules;
    join_take_wings(member, join->wings);
    member_set_pilot(all, member, join->pilot);
    member->declares_aids = join->declares_aids;
    member_set_livery(member, join->livery);
    all->shared.link.pace(all->shared.link.context, member->connection,
                          join->pace ? join->pace->snapshots_per_s : 0,
                          join->pace ? join->pace->bytes_per_s : 0);

    Chicane__Welcome greeting = CHICANE__WELCOME__INIT;
    greeting.server = all->shared.current->name;
    greeting.room = who->place->name;
    greeting.copy = member->room->copy;
    greeting.name = member->name;
    greeting.admin = access_is_admin(&all->access, member->key);
    greeting.resumed = resumed;
    member_send(&all->shared, member, EVENT(WELCOME, welcome, &greeting));
    room_greet(member);
    if (all->shared.current->motd && !resumed)
        member_notice(&all->shared, member, "%s", all->shared.current->motd);
    if (member->drives && !resumed && room_facts_of(member->room).rules->banned_aids)
        member_notice(&all->shared, member, "This room limits driving aids.");
    league_log(&all->shared, "%s %s %s", member->name,
               resumed          ? "is back in"
               : member->drives ? "joined"
                                : "is watching",
               member->room->label);
}

static void admit(applicant *who)
{
    league *all = who->all;
    league_member *member = who->member;
    league_room *room = venue_find_copy(who->place, who->copy);
    if (!room)
        room = league_open_room(all, who->place, who->copy);
    /* A room closes when its last member leaves. That may be this one, who is coming straight
     * back. */
    all->pinned = room;
    if (who->earlier && who->earlier != member)
        member_expel(all, who->earlier, REFUSAL(REPLACED),
                     "this key has joined from somewhere else");
    member_leave_room(all, member);
    all->pinned = NULL;
    member->drives = !who->join->spectate;
    member_set_name(all, member, who->name);
    room_enter(room, member);
    welcome(who, false);
}

/* One who is in another room may stay there. */
static void turn_away(const applicant *who)
{
    if (who->member->room)
        refuse(who, REFUSAL(DRAINING), "the server is closing, so you cannot change rooms");
    else
        league_turn_away(who->all, who->member, SERVER_DRAINING);
}

void join_room(league *all, league_member *member, const Chicane__Join *join)
{
    applicant who = {.all = all, .member = member, .join = join};
    if (expel_if_banned(all, member))
        return;
    if (!member_within_limit(all, member, LIMIT_JOINS, true)) {
        refuse(&who, REFUSAL(TOO_FAST), "too many joins: wait a few seconds");
        return;
    }
    if (!redeem_code(&who))
        return;
    who.earlier = member_by_key(all, member->key);
    if (!choose_name(&who))
        return;
    /* With no room named, a driver who has dropped out goes back to the car. */
    who.place = join->room[0] ? league_find_venue(all, join->room, &who.copy)
                : who.earlier && who.earlier != member && who.earlier->seat != LEAGUE_NO_SEAT
                    ? who.earlier->room->place
                    : TAILQ_FIRST(&all->venues);
    if (join->sign_up && who.place && who.place->rules) {
        sign_up(&who);
    } else if (may_resume(&who)) {
        if (who.earlier != member)
            member_take_over(all, member, who.earlier);
        welcome(&who, true);
    } else if (!who.place || !who.place->rules) {
        refuse(&who, REFUSAL(NO_SUCH_ROOM), "there is no room called %.40s", join->room);
    } else if (pass_the_door(&who) && is_fit_to_drive(&who) && is_up_to_date(&who) &&
               choose_copy(&who) && keeps_the_rules(&who)) {
        if (is_kept_out_by_drain(&who))
            turn_away(&who);
        else
            admit(&who);
    }
}
