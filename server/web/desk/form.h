/* What the desk's forms send. Their fields, in order, spell a command:
 *
 *     word    one word, spaces and all
 *     text    a word for each run of it between spaces
 *     lines   a word for each line
 *     note    as text, after the word // that keeps the rest of a reason private */
#ifndef SERVER_WEB_DESK_FORM_H
#define SERVER_WEB_DESK_FORM_H

#include <jansson.h>

/* A list of [name, value]. NULL unless the body is URL-encoded UTF-8 with no NUL. */
json_t *form_read(const char *body);
/* NULL if there is no such field. */
const char *form_field(const json_t *form, const char *name);
json_t *form_words(const json_t *form);

#endif
