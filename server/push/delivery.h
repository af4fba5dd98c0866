/* One webhook's progress through the feed: it posts an event at a time, until that is taken. */
#ifndef SERVER_PUSH_DELIVERY_H
#define SERVER_PUSH_DELIVERY_H

#include "server/core/settings.h"
#include "server/push/curl.h"
#include "server/push/worker.h"

enum { DELIVERY_REPLY_BYTES = 1024 };

/* What all deliveries share. */
typedef struct {
    push_worker worker;
    libcurl curl;
    CURLM *transfers;
    char site_url[SETTINGS_URL_SIZE];
} post_office;

typedef struct {
    settings_webhook hook;
    int64_t place;   /* Every event up to this one is dealt with. */
    uint64_t due_ms; /* No try comes sooner. */
    unsigned failures, refusals;
    /* While a request is under way: */
    CURL *request;
    struct curl_slist *headers;
    int64_t event_id;
    char reply[DELIVERY_REPLY_BYTES];
    size_t reply_bytes;
} delivery;

/* Starts to post the next event, if there is one and it is time. */
void delivery_try(delivery *self, post_office *office);
/* Once libcurl says that its request has ended. Returns whether its place has moved. */
bool delivery_conclude(delivery *self, post_office *office, CURLcode outcome);
void delivery_cancel(delivery *self, post_office *office);

#endif
