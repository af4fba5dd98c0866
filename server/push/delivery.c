#include "server/push/delivery.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <sys/param.h>

#include "server/core/base/memory.h"
#include "server/push/discord.h"

enum {
    REQUEST_MS = 10000,
    FIRST_WAIT_MS = 1000,
    LONGEST_WAIT_MS = 30000,
    LONGEST_ASKED_WAIT_S = 3600,
    MOST_REFUSALS = 10,
};

typedef struct {
    const delivery *owner;
    const char *site_url;
    char *body;
} letter;

static bool write_letter(void *context, const feed_event *event)
{
    letter *next = context;
    next->body =
        next->owner->hook.is_discord ? discord_message(event, next->site_url) : strdup(event->json);
    return false;
}

static size_t keep_reply(const char *bytes, size_t size, size_t count, void *context)
{
    delivery *self = context;
    size_t kept = MIN(size * count, sizeof self->reply - self->reply_bytes);
    memcpy(self->reply + self->reply_bytes, bytes, kept);
    self->reply_bytes += kept;
    return size * count;
}

/* libcurl follows no redirection unless it is told to. */
static void post(delivery *self, post_office *office, const char *body)
{
    const libcurl *curl = &office->curl;
    char key[64], url[SETTINGS_URL_SIZE + 16];
    snprintf(key, sizeof key, "Idempotency-Key: \"%" PRId64 "\"", self->event_id);
    self->headers = curl->slist_append(NULL, "Content-Type: application/json");
    self->headers = curl->slist_append(self->headers, key);
    /* Without this, Discord reports no error for a message that it fails to save. */
    const char *wait = strchr(self->hook.url, '?') ? "&wait=true" : "?wait=true";
    snprintf(url, sizeof url, "%s%s", self->hook.url, self->hook.is_discord ? wait : "");
    self->reply_bytes = 0;

    CURL *request = self->request = memory_or_abort(curl->easy_init());
    curl->easy_setopt(request, CURLOPT_URL, url);
    curl->easy_setopt(request, CURLOPT_PROTOCOLS_STR, "http,https");
    curl->easy_setopt(request, CURLOPT_HTTPHEADER, self->headers);
    curl->easy_setopt(request, CURLOPT_COPYPOSTFIELDS, body);
    curl->easy_setopt(request, CURLOPT_USERAGENT,
                      self->hook.is_discord ? "DiscordBot (chicaned, " PACKAGE_VERSION ")"
                                            : "chicaned/" PACKAGE_VERSION);
    curl->easy_setopt(request, CURLOPT_TIMEOUT_MS, (long)REQUEST_MS);
    curl->easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise giving up waits for a name server that does not answer. */
    curl->easy_setopt(request, CURLOPT_QUICK_EXIT, 1L);
    curl->easy_setopt(request, CURLOPT_WRITEFUNCTION, keep_reply);
    curl->easy_setopt(request, CURLOPT_WRITEDATA, self);
    curl->multi_add_handle(office->transfers, request);
}

/* Each try reads its event afresh, in case the room has become private meanwhile. */
void delivery_try(delivery *self, post_office *office)
{
    if (self->request || worker_now_ms() < self->due_ms)
        return;
    letter next = {self, office->site_url, NULL};
    self->event_id = self->place;
    /* Members of a fleet often have the same webhooks, and must not each send the same event. */
    if (!worker_read(&office->worker, &self->event_id, self->hook.types | FEED_ONLY_LOCAL,
                     write_letter, &next))
        self->due_ms = worker_now_ms() + WORKER_RETRY_MS;
    else if (next.body)
        post(self, office, next.body);
    else
        self->place = self->event_id;
    free(next.body);
}

void delivery_cancel(delivery *self, post_office *office)
{
    if (!self->request)
        return;
    office->curl.multi_remove_handle(office->transfers, self->request);
    office->curl.easy_cleanup(self->request);
    office->curl.slist_free_all(self->headers);
    self->request = NULL;
}

/* NAN if the reply lacks it. */
static double header_number(const delivery *self, const libcurl *curl, const char *name)
{
    struct curl_header *header;
    return curl->easy_header(self->request, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? strtod(header->value, NULL)
               : NAN;
}

/* Discord also gives the wait in its reply's body, and warns when the next post would be refused.
 */
static uint64_t asked_wait_ms(const delivery *self, const libcurl *curl)
{
    curl_off_t whole_s = 0;
    curl->easy_getinfo(self->request, CURLINFO_RETRY_AFTER, &whole_s);
    json_t *reply = json_loadb(self->reply, self->reply_bytes, 0, NULL);
    double wait_s = fmax((double)whole_s, header_number(self, curl, "Retry-After"));
    wait_s = fmax(wait_s, json_number_value(json_object_get(reply, "retry_after")));
    json_decref(reply);
    if (header_number(self, curl, "X-RateLimit-Remaining") == 0)
        wait_s = fmax(wait_s, header_number(self, curl, "X-RateLimit-Reset-After"));
    return (uint64_t)ceil(fmin(wait_s, LONGEST_ASKED_WAIT_S) * 1000);
}

/* The URL is a secret, and libcurl's fuller messages may quote it. */
static void note_failure(delivery *self, post_office *office, long status, CURLcode outcome)
{
    char cause[64];
    snprintf(cause, sizeof cause, "HTTP status %ld%s", status,
             status / 100 == 3 ? ", a redirection, which is not followed" : "");
    /* Discord bars an address that goes on calling a webhook that is gone. */
    bool is_gone = self->hook.is_discord && (status == 401 || status == 404);
    if (is_gone || self->failures == 0)
        worker_log(&office->worker, "webhook %s failed, and its events wait %s: %s",
                   self->hook.name, is_gone ? "for a reload" : "for another try",
                   status ? cause : office->curl.easy_strerror(outcome));
    uint64_t wait_ms = MIN((uint64_t)FIRST_WAIT_MS << MIN(self->failures, 8), LONGEST_WAIT_MS);
    self->failures++;
    if (is_gone)
        self->due_ms = UINT64_MAX;
    else if (self->due_ms <= worker_now_ms() || status != 429)
        self->due_ms = MAX(self->due_ms, worker_now_ms() + wait_ms);
}

bool delivery_conclude(delivery *self, post_office *office, CURLcode outcome)
{
    long status = 0;
    office->curl.easy_getinfo(self->request, CURLINFO_RESPONSE_CODE, &status);
    self->due_ms = worker_now_ms() + asked_wait_ms(self, &office->curl);
    delivery_cancel(self, office);
    /* These find fault with the event itself, which must not hold up the others for ever. */
    self->refusals += status == 400 || status == 413 || status == 422;
    if (self->refusals == MOST_REFUSALS) {
        worker_log(&office->worker, "webhook %s keeps refusing event %" PRId64 ", which is skipped",
                   self->hook.name, self->event_id);
    } else if (status / 100 != 2) {
        note_failure(self, office, status, outcome);
        return false;
    } else if (self->failures) {
        worker_log(&office->worker, "webhook %s works again", self->hook.name);
    }
    self->failures = self->refusals = 0;
    self->place = self->event_id;
    return true;
}
