#include "server/push/webhooks.h"

#include <errno.h>
#include <jansson.h>
#include <sys/param.h>
#include <unistd.h>

#include "host/files.h"
#include "server/core/base/memory.h"
#include "server/push/delivery.h"
#include "server/store/files/state.h"

#define PLACES_FILE "webhooks.json"

enum { STOP_MS = 500 };

typedef struct {
    char site_url[SETTINGS_URL_SIZE];
    size_t count;
    settings_webhook hooks[];
} orders;

struct webhooks {
    post_office office;
    orders *_Atomic fresh; /* From the loop's thread, until this one takes them. */
    delivery *deliveries[SETTINGS_WEBHOOKS_MAX];
    size_t count;
    char places_path[PATH_MAX];
    bool cannot_save;
};

static void save_places(webhooks *self)
{
    json_t *places = json_object();
    for (size_t i = 0; i < self->count; i++)
        json_object_set_new(places, self->deliveries[i]->hook.name,
                            json_integer(self->deliveries[i]->place));
    char *text = memory_or_abort(json_dumps(places, 0));
    int failure = host_file_replace(self->places_path, text, strlen(text));
    if (failure && !self->cannot_save)
        worker_log(&self->office.worker, "webhooks may repeat events after a restart: %s: %s",
                   self->places_path, strerror(failure));
    self->cannot_save = failure != 0;
    free(text);
    json_decref(places);
}

/* A webhook that we knew before a reload keeps its place in the feed. It is retried at once if it
 * had given up or has a new URL. A new webhook starts at the end of the feed. */
static delivery *delivery_for(webhooks *self, const settings_webhook *hook, const json_t *places,
                              int64_t end_id)
{
    for (size_t i = 0; i < self->count; i++) {
        delivery *known = self->deliveries[i];
        if (!known || !name_equal(known->hook.name, hook->name))
            continue;
        if (known->due_ms == UINT64_MAX || strcmp(known->hook.url, hook->url) != 0) {
            delivery_cancel(known, &self->office);
            known->due_ms = known->failures = known->refusals = 0;
        }
        self->deliveries[i] = NULL;
        known->hook = *hook;
        return known;
    }
    const json_t *saved = json_object_get(places, hook->name);
    delivery *made = memory_zeroed(sizeof *made);
    made->hook = *hook;
    made->place = saved ? MIN(json_integer_value(saved), end_id) : end_id;
    return made;
}

static void drop_deliveries(webhooks *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->deliveries[i])
            delivery_cancel(self->deliveries[i], &self->office);
        free(self->deliveries[i]);
    }
}

static void take_orders(webhooks *self)
{
    int64_t end_id;
    if (!self->fresh || !worker_find_end(&self->office.worker, &end_id))
        return;
    orders *taken = atomic_exchange(&self->fresh, NULL);
    json_t *places = json_load_file(self->places_path, 0, NULL);
    delivery *kept[SETTINGS_WEBHOOKS_MAX] = {0};
    for (size_t i = 0; i < taken->count; i++)
        kept[i] = delivery_for(self, &taken->hooks[i], places, end_id);
    drop_deliveries(self);
    memcpy(self->deliveries, kept, sizeof kept);
    self->count = taken->count;
    memcpy(self->office.site_url, taken->site_url, sizeof taken->site_url);
    save_places(self);
    json_decref(places);
    free(taken);
}

/* Moves the requests on. Returns whether any has ended. */
static bool transfer(webhooks *self)
{
    post_office *office = &self->office;
    bool any_ended = false;
    office->curl.multi_perform(office->transfers, &(int){0});
    for (CURLMsg *news; (news = office->curl.multi_info_read(office->transfers, &(int){0}));) {
        size_t i = 0;
        while (self->deliveries[i]->request != news->easy_handle)
            i++;
        if (delivery_conclude(self->deliveries[i], office, news->data.result))
            save_places(self);
        any_ended = true;
    }
    return any_ended;
}

static void take_turn(webhooks *self)
{
    post_office *office = &self->office;
    worker_clear_wake(&office->worker);
    take_orders(self);
    uint64_t now_ms = worker_now_ms(), wait_ms = self->fresh ? WORKER_RETRY_MS : INT_MAX;
    for (size_t i = 0; i < self->count; i++) {
        delivery_try(self->deliveries[i], office);
        if (self->deliveries[i]->due_ms > now_ms)
            wait_ms = MIN(wait_ms, self->deliveries[i]->due_ms - now_ms);
    }
    struct curl_waitfd wake = {office->worker.wake_fd, CURL_WAIT_POLLIN, 0};
    if (!transfer(self) && !office->worker.stopping)
        office->curl.multi_poll(office->transfers, &wake, 1, (int)wait_ms, NULL);
}

static void finish_requests(webhooks *self)
{
    uint64_t by_ms = worker_now_ms() + STOP_MS;
    for (size_t i = 0; i < self->count; i++)
        for (transfer(self); self->deliveries[i]->request && worker_now_ms() < by_ms;
             transfer(self))
            self->office.curl.multi_poll(self->office.transfers, NULL, 0, STOP_MS / 10, NULL);
}

static void run(void *context)
{
    webhooks *self = context;
    post_office *office = &self->office;
    take_orders(self);
    const char *fault = libcurl_load(&office->curl);
    if (fault) {
        worker_log(&office->worker, "webhooks wait for a restart with libcurl installed: %s",
                   fault);
        return;
    }
    office->transfers = memory_or_abort(office->curl.multi_init());
    while (!office->worker.stopping)
        take_turn(self);
    finish_requests(self);
    if (self->count)
        save_places(self);
    for (size_t i = 0; i < self->count; i++)
        delivery_cancel(self->deliveries[i], office);
    office->curl.multi_cleanup(office->transfers);
}

static orders *orders_from(const settings *rules)
{
    orders *made = memory_zeroed(sizeof *made + rules->webhook_count * sizeof *made->hooks);
    snprintf(made->site_url, sizeof made->site_url, "%s", rules->site_url ? rules->site_url : "");
    for (; made->count < rules->webhook_count; made->count++)
        made->hooks[made->count] = rules->webhooks[made->count];
    return made;
}

static webhooks *start(push_setup setup, const settings *rules)
{
    char path[PATH_MAX];
    state_path(setup.state_dir, PLACES_FILE, path);
    if (!rules->webhook_count) {
        /* Forget the saved places, so that a webhook added later is not sent old events. */
        unlink(path);
        return NULL;
    }
    webhooks *self = memory_zeroed(sizeof *self);
    memcpy(self->places_path, path, sizeof path);
    self->fresh = orders_from(rules);
    if (worker_start(&self->office.worker, setup, run, self))
        return self;
    worker_log(&self->office.worker, "cannot start the webhooks: %s", strerror(errno));
    free(self->fresh);
    free(self);
    return NULL;
}

void webhooks_configure(webhooks **self, push_setup setup, const settings *rules)
{
    if (*self)
        free(atomic_exchange(&(*self)->fresh, orders_from(rules)));
    else
        *self = start(setup, rules);
    webhooks_wake(*self);
}

void webhooks_wake(webhooks *self)
{
    if (self)
        worker_wake(&self->office.worker);
}

void webhooks_stop(webhooks *self)
{
    if (!self)
        return;
    worker_stop(&self->office.worker);
    drop_deliveries(self);
    free(self->fresh);
    free(self);
}
