/* UTF-8 text in terms of the typeface, which has only ASCII. */
#include "client-sdk/scene/letters.h"

#include <chicane/canvas.h>

#define REPLACEMENT_CHARACTER 0xFFFD
/* Greek and Cyrillic have no letters as narrow as the i or j that may stand for them. */
#define LEAST_NON_LATIN_ADVANCE 6

static const char latin[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy"
                            "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                            "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs"
                            "bBBb??OCcDDDd?EEEFfG?h?IKkl?MNnOOoOoPp?????tTtTUu?VYyZz?????????"
                            "????DDdLLlNNnAaIiOoUuUuUuUuUueAaAaAaGgGgKkOoOo??jDDdGg??NnAaAaOo"
                            "AaAaEeEeIiIiOoOoRrRrUuUuSsTt??HhNdOoZzAaEeOoOoOoOoYylntj??ACcLTs"
                            "z??BUVEeJjQqRrYy????ob?d?e?e";
static const char more_latin[] = "AaBbBbBbCcDdDdDdDdDdEeEeEeEeEeFfGgHhHhHhHhHhIiIiKkKkKkLlLlLlLlMm"
                                 "MmMmNnNnNnNnOoOoOoOoPpPpRrRrRrRrSsSsSsSsSsTtTtTtTtUuUuUuUuUuVvVv"
                                 "WwWwWwWwWwXxXxYyZzZzZzhtwyasssS?AaAaAaAaAaAaAaAaAaAaAaAaEeEeEeEe"
                                 "EeEeEeEeIiIiOoOoOoOoOoOoOoOoOoOoOoOoUuUuUuUuUuUuUuYyYyYyYy????Yy";
static const char more_cyrillic[] =
    "GgGgGgZzZzQqGgKkKkNnNnPpHhSsTtUuUuHhCcCcCcHhCcCcIZzKkLlNnNnCcMmi"
    "AaAaAaEeAaAaZzZzZzIiIiOoOoOoEeUuUuUuCcGgYy";
/* These have two places for each letter. */
static const char greek[] = "A . E I I ? O ? Y O i "
                            "A V G D E Z I ThI K L M N X O P R ? S T Y F ChPsO I Y a e i i u "
                            "a v g d e z i thi k l m n x o p r s s t u f chpso i u o u o ";
static const char cyrillic[] = "E E DjG YeDzI YiJ LjNjC K I U Dz"
                               "A B V G D E ZhZ I Y K L M N O P R S T U F H TsChShSh' Y ' E YuYa"
                               "a b v g d e zhz i y k l m n o p r s t u f h tschshsh' y ' e yuya"
                               "e e djg yedzi yij ljnjc k i u dz";

#define SPELLINGS(first, text, places, least_advance)                                              \
    {                                                                                              \
        text, first, (sizeof(text) - 1) / (places), places, least_advance                          \
    }

static const struct {
    const char *text;
    uint16_t first, count;
    uint8_t places, least_advance;
} blocks[] = {
    SPELLINGS(0xA0, " ", 1, 0),
    SPELLINGS(0xC0, latin, 1, 0),
    SPELLINGS(0x2BB, "''", 1, 0),
    SPELLINGS(0x386, greek, 2, LEAST_NON_LATIN_ADVANCE),
    SPELLINGS(0x400, cyrillic, 2, LEAST_NON_LATIN_ADVANCE),
    SPELLINGS(0x490, more_cyrillic, 1, LEAST_NON_LATIN_ADVANCE),
    SPELLINGS(0x1E00, more_latin, 1, 0),
    SPELLINGS(0x2010, "------|_''''\"\"\"\"", 1, 0),
};

uint32_t chicane_text_take(const char **text)
{
    const uint8_t *at = (const uint8_t *)*text;
    uint32_t code = *at++;
    if (code >= 0x80) {
        int due = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC2 ? 1 : -1;
        for (code &= 0x3FU >> (due & 3); (*at & 0xC0) == 0x80; due--)
            code = code << 6 | (*at++ & 63U);
        if (due != 0)
            code = REPLACEMENT_CHARACTER;
    }
    *text = (const char *)at;
    return code;
}

letter letter_beyond_ascii(uint32_t code)
{
    if (code >= 0x300 && code < 0x370) /* An accent that goes on the letter before. */
        return (letter){{0, 0}, 0};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        uint32_t index = code - blocks[i].first;
        if (index >= blocks[i].count)
            continue;
        const char *plain = blocks[i].text + (size_t)index * blocks[i].places;
        letter found = letter_of_ascii(plain[0]);
        if (blocks[i].places == 2 && plain[1] != ' ') {
            found.plain[1] = plain[1];
            found.advance = (uint8_t)(found.advance + chicane_glyph_advance(plain[1]));
        }
        if (found.advance < blocks[i].least_advance)
            found.advance = blocks[i].least_advance;
        return found;
    }
    return letter_of_ascii('?');
}

int chicane_text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += letter_take(&text).advance;
    return width ? width - 1 : 0;
}

size_t chicane_text_fitting(const char *text, int max_width)
{
    const char *end = text;
    for (int width = -1; *end;) {
        const char *next = end;
        width += letter_take(&next).advance;
        if (width > max_width)
            break;
        end = next;
    }
    return (size_t)(end - text);
}
