/* Answers that wait to be handed to the core, oldest first. A zeroed list is empty. */
#ifndef SERVER_STORE_WRITE_ANSWERS_H
#define SERVER_STORE_WRITE_ANSWERS_H

#include "server/core/records.h"

typedef struct {
    struct answer_node *first, *last;
} answer_list;

/* Copies the answer and its payload. False if memory ran out. */
bool answers_add(answer_list *list, const record_answer *answer);
/* Tells the sender of `item` why it failed, if that kind of record has an answer. */
void answers_add_failure(answer_list *list, const record *item, const char *why);
void answers_move(answer_list *to, answer_list *from);
/* Empties the list; `hook` may be NULL, and may add to it. */
void answers_deliver(answer_list *list, answer_hook *hook, void *context);
void answers_discard(answer_list *list);

#endif
