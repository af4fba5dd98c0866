#include "server/import/formats/word.h"

#include <ctype.h>
#include <string.h>

word word_of(const char *text)
{
    word name = {""};
    for (size_t length = 0; *text && length + 1 < WORD_BYTES; text++)
        if (isalnum((unsigned char)*text))
            name.letters[length++] = (char)tolower((unsigned char)*text);
    return name;
}

bool word_is(const word *name, const char *list)
{
    const size_t length = strlen(name->letters);
    for (const char *at = list; length && (at = strstr(at, name->letters)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool word_holds(const word *name, const char *list)
{
    for (const char *at = list + 1; *at; at += strcspn(at, " ") + 1)
        if (memmem(name->letters, strlen(name->letters), at, strcspn(at, " ")))
            return true;
    return false;
}
