/* A choice is written as its two names with their NULs, a byte of length, and its value. */
#include "server/store/fleet/choices.h"

#include <string.h>

bool choice_recall(store *db, const char *what, const char *subject, void *value, uint8_t bytes)
{
    const char *text = db->source.choices;
    size_t end = db->source.choice_bytes;
    for (size_t at = 0; at < end;) {
        size_t subject_at = at + strnlen(text + at, end - at) + 1;
        if (subject_at >= end)
            return false;
        size_t length_at = subject_at + strnlen(text + subject_at, end - subject_at) + 1;
        if (length_at >= end || (uint8_t)text[length_at] >= end - length_at)
            return false;
        if (strcmp(text + at, what) == 0 && strcmp(text + subject_at, subject) == 0 &&
            (uint8_t)text[length_at] == bytes) {
            memcpy(value, text + length_at + 1, bytes);
            return true;
        }
        at = length_at + 1 + (uint8_t)text[length_at];
    }
    return false;
}

void choice_note(store *db, const char *what, const char *subject, const void *value, uint8_t bytes)
{
    sqlite3_str *made = db->source.new_choices;
    if (!made)
        return;
    sqlite3_str_append(made, what, (int)strlen(what) + 1);
    sqlite3_str_append(made, subject, (int)strlen(subject) + 1);
    sqlite3_str_appendchar(made, 1, (char)bytes);
    sqlite3_str_append(made, value, bytes);
}
