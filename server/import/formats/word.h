/* Names of columns, units and tags, compared without letter case, spaces or punctuation. */
#ifndef SERVER_IMPORT_FORMATS_WORD_H
#define SERVER_IMPORT_FORMATS_WORD_H

#include <stdbool.h>

#define WORD_BYTES 48

typedef struct {
    char letters[WORD_BYTES];
} word;

word word_of(const char *text);
/* A `list` is in lower case, with a space before and after each of its words. */
bool word_is(const word *name, const char *list);
/* Whether any of the list's words is part of the name. */
bool word_holds(const word *name, const char *list);

#endif
