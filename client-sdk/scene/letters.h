#ifndef CLIENT_SDK_SCENE_LETTERS_H
#define CLIENT_SDK_SCENE_LETTERS_H

#include <chicane/canvas.h>

/* The glyphs that stand for a character, and the room that it is given. */
typedef struct {
    char plain[2]; /* Zero where there are fewer. */
    uint8_t advance;
} letter;

letter letter_beyond_ascii(uint32_t code);

static inline letter letter_of_ascii(char character)
{
    return (letter){{character, 0}, (uint8_t)chicane_glyph_advance(character)};
}

/* Takes one character, which is not the terminator. */
static inline letter letter_take(const char **text)
{
    if (**text >= ' ' && **text <= '~')
        return letter_of_ascii(*(*text)++);
    return letter_beyond_ascii(chicane_text_take(text));
}

#endif
