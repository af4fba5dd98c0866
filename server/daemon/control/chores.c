#include "server/daemon/control/chores.h"

#include <stdbool.h>

static void *run(void *context)
{
    chore *job = context;
    job->work(job->context);
    job->is_finished = true;
    wakeup_send(&job->list->finished);
    return NULL;
}

static void collect(chore **link)
{
    chore *job = *link;
    *link = job->next;
    pthread_join(job->thread, NULL);
    job->done(job->context);
}

static void collect_finished(void *context)
{
    chore_list *list = context;
    for (chore **link = &list->running; *link;) {
        if (!(*link)->is_finished) {
            link = &(*link)->next;
            continue;
        }
        collect(link);
        link = &list->running; /* It may have added another. */
    }
}

int chores_open(chore_list *list, uv_loop_t *loop)
{
    return wakeup_start(&list->finished, loop, collect_finished, list);
}

void chores_add(chore_list *list, chore *job)
{
    job->list = list;
    job->is_finished = false;
    /* With no thread to be had, a late tick is better than an admin with no answer. */
    if (pthread_create(&job->thread, NULL, run, job) != 0) {
        job->work(job->context);
        job->done(job->context);
        return;
    }
    job->next = list->running;
    list->running = job;
}

void chores_close(chore_list *list)
{
    while (list->running)
        collect(&list->running);
    wakeup_close(&list->finished);
}
