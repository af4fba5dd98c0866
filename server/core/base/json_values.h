/* Making and reading the values in a listing's rows. A value that is not known is null. */
#ifndef SERVER_CORE_BASE_JSON_VALUES_H
#define SERVER_CORE_BASE_JSON_VALUES_H

#include <jansson.h>
#include <sodium.h>
#include <stdbool.h>
#include <string.h>

#include "server/core/base/utc.h"

static inline json_t *number_if(bool known, json_int_t number)
{
    return known ? json_integer(number) : json_null();
}

static inline json_t *utc_or_null(int64_t unix_s)
{
    char text[UTC_TEXT_SIZE];
    return unix_s ? json_string(utc_text(unix_s, text)) : json_null();
}

/* Of a key or a digest. */
static inline json_t *hex_of(const uint8_t bytes[static 32])
{
    char text[2 * 32 + 1];
    return json_string(sodium_bin2hex(text, sizeof text, bytes, 32));
}

static inline json_int_t row_number(const json_t *row, const char *key)
{
    return json_integer_value(json_object_get(row, key));
}

static inline const char *row_text(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

static inline bool row_says(const json_t *row, const char *key, const char *word)
{
    return row_text(row, key) && strcmp(row_text(row, key), word) == 0;
}

#endif
