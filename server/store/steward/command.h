/* Stewarding commands: the same words from chicanectl, the admin socket and an admin's chat. */
#ifndef SERVER_STORE_STEWARD_COMMAND_H
#define SERVER_STORE_STEWARD_COMMAND_H

#include <jansson.h>

#include "server/store/store.h"

enum { COMMAND_MAX_WORDS = 256, COMMAND_MAX_BYTES = 16384 };

/* Fills a RECORD_COMMAND, timed now, whose payload is `buffer`. False if the words do not fit. */
bool command_pack(record *item, char buffer[COMMAND_MAX_BYTES], const char *actor,
                  size_t word_count, const char *const *words);
/* An ANSWER_COMMAND as the admin socket's reply. */
json_t *command_reply(const record_answer *answer);

/* The arguments and summary of a command, for help; NULL if there is none of that name. */
typedef struct {
    const char *name, *arguments, *summary;
    size_t least_words, most_words;
} command_form;
const command_form *command_form_of(const char *name);
/* NULL past the last. */
const command_form *command_form_at(size_t index);

#endif
