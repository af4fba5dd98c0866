#include "client-sdk/pc/link.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SCHEME "chicane://"
#define ADDRESS_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-_:[]"

bool race_link_is_meant(const char *text)
{
    return strncasecmp(text, SCHEME, strlen(SCHEME)) == 0;
}

/* The byte at `*at`, or that which %XX stands for. A % without two digits stands for itself. */
static unsigned char next_byte(const char **at)
{
    const char *first = (*at)++;
    if (first[0] != '%' || !isxdigit((unsigned char)first[1]) || !isxdigit((unsigned char)first[2]))
        return (unsigned char)first[0];
    *at += 2;
    return (unsigned char)strtoul((const char[]){first[1], first[2], '\0'}, NULL, 16);
}

static const char *read_room(const char *at, char room[CHICANE_TITLE_BYTES])
{
    /* Chat programs and browsers add queries, fragments and a last slash. */
    const char *end = at + strcspn(at, "?#");
    if (end > at && end[-1] == '/')
        end--;
    for (size_t used = 0; at < end; used++) {
        unsigned char byte = next_byte(&at);
        if (used == CHICANE_TITLE_BYTES - 1)
            return "the link's room has too long a name";
        if (byte < ' ' || byte == 0x7F)
            return "the link's room has a control character in its name";
        room[used] = (char)byte;
    }
    return NULL;
}

const char *race_link_read(const char *text, race_link *link)
{
    static const char wrong_form[] = "a link is chicane://HOST/ROOM or chicane://HOST:PORT/ROOM";
    *link = (race_link){0};
    if (!race_link_is_meant(text))
        return wrong_form;
    text += strlen(SCHEME);
    size_t length = strcspn(text, "/?#");
    if (length >= sizeof link->address)
        return "the link's server has too long a name";
    memcpy(link->address, text, length);
    char why[CHICANE_TEXT_BYTES];
    if (strspn(text, ADDRESS_CHARACTERS) != length ||
        !chicane_address_is_valid(link->address, why, sizeof why))
        return wrong_form;
    return text[length] == '/' ? read_room(text + length + 1, link->room) : NULL;
}
