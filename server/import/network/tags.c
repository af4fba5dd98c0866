#include "server/import/network/tags.h"

#include "server/core/base/names.h"
#include "server/import/formats/word.h"

#include <stdio.h>
#include <string.h>

enum {
    MARK_RACEWAY = 1 << 0,
    MARK_STREET = 1 << 1,
    MARK_MEMBER = 1 << 2,
    MARK_SIDE = 1 << 3,
    MARK_PIT = 1 << 4,
    MARK_OUTLINE = 1 << 5,
    MARK_AREA = 1 << 6,
    MARK_LAP = 1 << 7,
    MARK_NAMED_SIDE = 1 << 8,
    MARK_NAMED_PIT = 1 << 9,
    MARK_NAMED_OUTLINE = 1 << 10
};

#define LAP_ROLES                                                                                  \
    " forward backward main track circuit raceway route course lap centerline centreline "
#define OUTLINE_ROLES " outer inner outline perimeter "
#define OUTLINE_KEYS                                                                               \
    " building buildingpart barrier landuse natural waterway railway amenity leisure boundary "    \
    "manmade power areahighway "
#define PIT_WORDS " pit pits box boxes stands "
#define PIT_PHRASES                                                                                \
    " pitlane pitslane pitroad pitentry pitentrance pitexit boxengasse boxeneinfahrt "             \
    "boxenausfahrt voiedesstands entreedesstands sortiedesstands corsiabox corsiadeibox "          \
    "calledeboxes pitstraat "
#define SIDE_WORDS " link connector shortcut escape joker penalty service access runoff "
#define SIDE_PHRASES                                                                               \
    " linkroad escaperoad serviceroad accessroad returnroad jokerlap longlap penalty "
#define OUTLINE_WORDS " fence wall barrier boundary building grandstand paddock parking carpark "

/* "Pit Straight" is part of the lap, so "pit" alone counts only as a whole name. */
static unsigned marks_of_name(const word *name)
{
    if (word_holds(name, " with ") && !word_holds(name, " without "))
        return 0;
    if (word_is(name, PIT_WORDS) || word_holds(name, PIT_PHRASES))
        return MARK_NAMED_PIT;
    if (word_is(name, SIDE_WORDS) || word_holds(name, SIDE_PHRASES))
        return MARK_NAMED_SIDE;
    return word_is(name, OUTLINE_WORDS) ? MARK_NAMED_OUTLINE : 0;
}

static void add_role(strand_tags *tags, const word *role)
{
    if ((word_holds(role, " pit ") && !word_holds(role, " straight ")) ||
        marks_of_name(role) == MARK_NAMED_PIT)
        tags->marks |= MARK_PIT;
    else if (word_is(role, OUTLINE_ROLES) || word_is(role, OUTLINE_WORDS))
        tags->marks |= MARK_OUTLINE;
    else
        tags->marks |= !role->letters[0] || word_is(role, LAP_ROLES) ? MARK_MEMBER : MARK_SIDE;
    tags->role_sign = word_is(role, " forward ") - word_is(role, " backward ");
}

static unsigned marks_of_tag(const word *key, const word *value)
{
    const bool is_racing = word_is(value, " raceway circuit ");
    if (word_is(key, " highway "))
        return is_racing ? MARK_RACEWAY : MARK_STREET;
    if (word_is(key, " aeroway "))
        return MARK_STREET;
    if (word_is(key, " area "))
        return MARK_AREA;
    if (word_is(key, " pitlane "))
        return MARK_PIT;
    if (word_is(key, " raceway service "))
        return word_holds(value, " pit ")                ? MARK_PIT
               : marks_of_name(value) == MARK_NAMED_SIDE ? MARK_SIDE
                                                         : 0;
    if (word_is(key, " type route ") && is_racing)
        return MARK_LAP;
    if (word_is(key, " name nameen type kind class category "))
        return marks_of_name(value);
    return word_is(key, OUTLINE_KEYS) && !word_is(value, " track ") ? MARK_OUTLINE : 0;
}

void tags_add(strand_tags *tags, const char *key_text, const char *value_text)
{
    const word key = word_of(key_text), value = word_of(value_text);
    if (word_is(&key, " role ")) {
        add_role(tags, &value);
        return;
    }
    if (word_is(&key, " name "))
        text_copy_printable(tags->name, sizeof tags->name, value_text);
    if (word_is(&key, " oneway "))
        tags->oneway_sign = strcmp(value_text, "-1") == 0 || word_is(&value, " reverse ")
                                ? -1
                                : word_is(&value, " yes true 1 ");
    else if (value.letters[0] && !word_is(&value, " no false 0 null none "))
        tags->marks |= marks_of_tag(&key, &value);
}

void tags_add_list(strand_tags *tags, const char *text)
{
    while (*text) {
        char pair[4 * IMPORT_LABEL_BYTES];
        const size_t bytes = strcspn(text, *text == '"' ? "," : "\n");
        snprintf(pair, sizeof pair, "%.*s", (int)bytes, text);
        char *value = strchr(pair, '=');
        if (value) {
            *value++ = '\0';
            value += strspn(value, ">\" ");
            value[strcspn(value, "\"\r")] = '\0';
            tags_add(tags, pair, value);
        }
        text += bytes + (text[bytes] != '\0');
    }
}

strand_kind tags_kind(const strand_tags *tags, bool trusts_names)
{
    const unsigned names = MARK_NAMED_SIDE | MARK_NAMED_PIT | MARK_NAMED_OUTLINE;
    const unsigned marks = trusts_names ? tags->marks : tags->marks & ~names;
    const bool is_road = marks & (MARK_RACEWAY | MARK_STREET);
    if (marks & MARK_AREA || (!is_road && marks & (MARK_OUTLINE | MARK_NAMED_OUTLINE)))
        return STRAND_OUTLINE;
    if (marks & (MARK_PIT | MARK_NAMED_PIT))
        return STRAND_PIT;
    if (marks & (MARK_SIDE | MARK_NAMED_SIDE))
        return STRAND_SIDE;
    return marks & (MARK_RACEWAY | MARK_MEMBER) ? STRAND_RACEWAY
           : is_road                            ? STRAND_SIDE
                                                : STRAND_PLAIN;
}

bool tags_make_a_lap(const strand_tags *tags)
{
    return tags->marks & (MARK_LAP | MARK_RACEWAY);
}

/* A race through a town pays no heed to its one-way streets. */
int tags_racing_sign(const strand_tags *tags)
{
    return tags->role_sign ? tags->role_sign : tags->marks & MARK_STREET ? 0 : tags->oneway_sign;
}

int tags_likely_sign(const strand_tags *tags)
{
    return tags->role_sign ? tags->role_sign : tags->oneway_sign ? tags->oneway_sign : 1;
}
