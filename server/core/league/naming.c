/* Keeps the names that members use in step with the store and the settings. */
#include <string.h>

#include "server/core/league/inside.h"

/* Notes the claim at once, so that nobody else can take the name before the store has saved it. */
void members_claim_name(league *all, const record_driver *driver)
{
    if (driver->is_bot || directory_by_key(&all->access.drivers, driver->key) ||
        directory_by_name(&all->access.drivers, driver->name))
        return;
    answer_driver claim = {.has_key = true};
    memcpy(claim.name, driver->name, sizeof claim.name);
    memcpy(claim.key, driver->key, sizeof claim.key);
    directory_update(&all->access.drivers, &claim);
}

static void rename_member(league *all, league_member *member, const char *name)
{
    room_notice(member->room, "%s is now called %s", member->name, name);
    member_set_name(all, member, name);
}

/* NULL unless the member is in a room under a name that it does not own and may no longer use. */
static const char *lost_name(const league *all, const league_member *member)
{
    return member->name[0] && !directory_by_key(&all->access.drivers, member->key)
               ? access_name_fault(&all->access, member->key, member->name)
               : NULL;
}

static void expel_from_name(league *all, league_member *member, bool is_reserved)
{
    member_expel(all, member, REFUSAL(NAME_TAKEN),
                 is_reserved ? "your name is now reserved: join with its enrolment code"
                             : "someone else has just taken your name: join with another");
}

/* A reload must drop nobody, so a driver who loses a name drives on under a plain one. */
void members_review_names(league *all)
{
    for (league_member *member = TAILQ_FIRST(&all->members), *next; member; member = next) {
        next = TAILQ_NEXT(member, in_league);
        const char *fault = lost_name(all, member);
        if (!fault)
            continue;
        char was[NAME_SIZE], plain[NAME_SIZE];
        memcpy(was, member->name, sizeof was);
        access_plain_name(member->key, plain);
        if (access_name_fault(&all->access, member->key, plain) ||
            member_by_looks(all, plain, member)) {
            expel_from_name(all, member, true);
            continue;
        }
        rename_member(all, member, plain);
        member_notice(&all->shared, member, "You are now %s: the name %s %s.", plain, was, fault);
        league_log(&all->shared, "%s is now called %s: the name %s", was, plain, fault);
    }
}

/* Two servers of a fleet may each give out a name before they hear of the other. The driver who
 * loses it has laps under it, and so races on under the name that the store will give those. */
static void make_way(league *all, const answer_driver *winner)
{
    league_member *loser = member_by_name(all, winner->name);
    if (!loser || !winner->has_key || memcmp(loser->key, winner->key, sizeof winner->key) == 0 ||
        !directory_by_key(&all->access.drivers, loser->key) ||
        (winner->had_key && memcmp(loser->key, winner->was_key, sizeof winner->key) == 0))
        return;
    answer_driver tagged = {.has_key = true};
    name_tag(tagged.name, loser->name, '#', loser->key, 1);
    if (member_by_name(all, tagged.name) || directory_by_name(&all->access.drivers, tagged.name))
        return;
    memcpy(tagged.key, loser->key, sizeof tagged.key);
    directory_update(&all->access.drivers, &tagged);
    rename_member(all, loser, tagged.name);
    member_notice(&all->shared, loser, "You are now %s: someone else took the name %s first.",
                  tagged.name, winner->name);
}

void members_update_driver(league *all, const answer_driver *driver)
{
    if (all->by_key)
        make_way(all, driver);
    directory_update(&all->access.drivers, driver);
    if (!all->by_key)
        return;
    bool is_reserved = driver->has_code || driver->enrolled;
    league_member *former = driver->had_key ? member_by_key(all, driver->was_key) : NULL;
    if (former && !directory_by_key(&all->access.drivers, former->key))
        member_expel(all, former, REFUSAL(REPLACED), "your name has been moved to another key");
    league_member *owner = driver->has_key ? member_by_key(all, driver->key) : NULL;
    league_member *holder = member_by_name(all, driver->name);
    if (holder && holder != owner)
        expel_from_name(all, holder, is_reserved);
    while ((holder = member_by_looks(all, driver->name, owner)) && lost_name(all, holder))
        expel_from_name(all, holder, is_reserved);
    league_room *room;
    if (driver->has_key && driver->was_name[0] && strcmp(driver->was_name, driver->name) != 0)
        TAILQ_FOREACH (room, &all->rooms, in_league)
            room_rename_absent(room, driver->key, driver->name);
    if (owner && strcmp(owner->name, driver->name) != 0)
        rename_member(all, owner, driver->name);
}
