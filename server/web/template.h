/* Fills HTML templates from JSON, escaping all that goes in.
 *
 *     {{key}}  {{key|format}}    a value, found in the innermost object that has the key
 *     {{#key}} ... {{/key}}      once for each item of a list, or once if the value is set
 *     {{^key}} ... {{/key}}      if it is not: missing, null, false, 0 or empty
 *     {{>name}}                  templates/name.html
 *
 * A section cannot lie within another of the same key. The formats are in formats.c. */
#ifndef SERVER_WEB_TEMPLATE_H
#define SERVER_WEB_TEMPLATE_H

#include <jansson.h>
#include <stdio.h>

void template_write(FILE *out, const char *name, const json_t *data);

#endif
