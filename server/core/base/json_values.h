/* Values of listings that are null when they are not known. */
#ifndef SERVER_CORE_BASE_JSON_VALUES_H
#define SERVER_CORE_BASE_JSON_VALUES_H

#include <jansson.h>
#include <stdbool.h>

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

#endif
