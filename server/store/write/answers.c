#include "server/store/write/answers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct answer_node {
    struct answer_node *next;
    record_answer answer;
    max_align_t payload[];
};

bool answers_add(answer_list *list, const record_answer *answer)
{
    struct answer_node *node = malloc(sizeof *node + answer->payload_bytes);
    if (!node)
        return false;
    node->next = NULL;
    node->answer = *answer;
    if (answer->payload_bytes)
        node->answer.payload = memcpy(node->payload, answer->payload, answer->payload_bytes);
    answers_move(list, &(answer_list){node, node});
    return true;
}

void answers_add_failure(answer_list *list, const record *item, const char *why)
{
    record_answer answer = {.ticket = item->ticket};
    if (item->kind == RECORD_LAP && !item->lap.driver.is_bot) {
        answer.kind = ANSWER_LAP;
        answer.lap = (answer_lap){.lap_ms = item->lap.lap_ms};
    } else if (item->kind == RECORD_COMMAND) {
        answer.kind = ANSWER_COMMAND;
    } else if (item->kind == RECORD_QUERY_BOARD || item->kind == RECORD_QUERY_GHOST) {
        answer.kind = item->kind == RECORD_QUERY_BOARD ? ANSWER_BOARD : ANSWER_GHOST;
    } else {
        return;
    }
    snprintf(answer.message, sizeof answer.message, "%s", why);
    answers_add(list, &answer);
}

void answers_move(answer_list *to, answer_list *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (answer_list){0};
}

void answers_deliver(answer_list *list, answer_hook *hook, void *context)
{
    struct answer_node *node = list->first;
    *list = (answer_list){0};
    while (node) {
        struct answer_node *next = node->next;
        if (hook)
            hook(context, &node->answer);
        free(node);
        node = next;
    }
}

void answers_discard(answer_list *list)
{
    answers_deliver(list, NULL, NULL);
}
