/* Short texts put together without printf, which the console lacks. Each function appends to a
 * terminated text in a buffer of `bytes`, and cuts off what does not fit. */
#ifndef CLIENT_SDK_SCENE_PHRASE_H
#define CLIENT_SDK_SCENE_PHRASE_H

#include <chicane/types.h>

typedef struct {
    char *end;
    const char *last; /* Kept for the terminator. */
} phrase;

static inline phrase phrase_in(char *buffer, size_t bytes)
{
    buffer[0] = '\0';
    return (phrase){buffer, buffer + bytes - 1};
}

void phrase_text(phrase *out, const char *text);
void phrase_number(phrase *out, uint32_t number);
/* "1:23.456", or dashes for no time. */
void phrase_time(phrase *out, uint32_t time_ms);
/* "83.4", with 1 to 3 decimals. */
void phrase_seconds(phrase *out, uint32_t time_ms, int decimals);
/* "+0.25" or "-0.25". */
void phrase_gap(phrase *out, int32_t gap_ms, int decimals);
/* "12:05", rounded up to a second. */
void phrase_countdown(phrase *out, uint32_t time_ms);

#endif
