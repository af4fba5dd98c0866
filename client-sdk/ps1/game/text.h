/* Short lines of text, built without printf. */
#ifndef CLIENT_SDK_PS1_GAME_TEXT_H
#define CLIENT_SDK_PS1_GAME_TEXT_H

#include <stdint.h>

typedef struct {
    char text[160];
} text_line;

/* Knows %s, %u and %t, a time in milliseconds. Returns line->text, cut short if need be. */
const char *text_format(text_line *line, const char *format, ...);

/* The same for a line that is needed only until the end of the enclosing block. */
#define TEXT(...) text_format(&(text_line){""}, __VA_ARGS__)

#endif
