/* How values are written in a page. */
#ifndef SERVER_WEB_FORMATS_H
#define SERVER_WEB_FORMATS_H

#include <jansson.h>
#include <stdio.h>

/* With a NULL format, as escaped text. A missing or null value writes nothing. */
void format_value(FILE *out, const char *format, const json_t *value);
void format_url(FILE *out, const char *text);

#endif
