#include "tests/unit/web/asking.h"

#include <stdarg.h>

const char *ask(unsigned status, const char *format, ...)
{
    char address[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(address, sizeof address, format,
              values); /* NOLINT(clang-analyzer-valist.*): started. */
    va_end(values);
    const char *body = paddock_visit(address);
    ck_assert_msg(paddock_open()->response.status == status, "%s gave %u: %.200s", address,
                  paddock_open()->response.status, body);
    return body;
}

const char *column_of(const char *body, const char *key)
{
    static char text[4096];
    json_t *rows = json_loads(body, 0, NULL), *row;
    ck_assert_msg(json_is_array(rows), "no list: %.200s", body);
    size_t index, bytes = 0;
    text[0] = '\0';
    json_array_foreach(rows, index, row)
    {
        const json_t *value = json_object_get(row, key);
        ck_assert_msg(value && bytes < sizeof text - 100, "no room for %s", key);
        bytes += (size_t)(json_is_string(value)
                              ? sprintf(text + bytes, "%s\n", json_string_value(value))
                              : sprintf(text + bytes, "%lld\n", json_integer_value(value)));
    }
    json_decref(rows);
    return text;
}

long long number_from(const char *sql)
{
    long long number = sim_sql_number(paddock_open()->world, sql);
    ck_assert_msg(number, "nothing from %s", sql);
    return number;
}
