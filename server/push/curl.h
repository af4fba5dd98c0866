/* libcurl brings some thirty other libraries with it, so it is loaded only for a webhook. */
#ifndef SERVER_PUSH_CURL_H
#define SERVER_PUSH_CURL_H

#include <curl/curl.h>

/* clang-format off */
#define LIBCURL_CALLS(X)                                                                           \
    X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_header) X(easy_strerror) X(easy_cleanup)    \
    X(multi_init) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) X(multi_poll)        \
    X(multi_info_read) X(multi_cleanup) X(slist_append) X(slist_free_all) X(global_init)
/* clang-format on */

typedef struct {
#define X(name) typeof(curl_##name) *(name);
    LIBCURL_CALLS(X)
#undef X
} libcurl;

/* Returns NULL, or why it failed. */
const char *libcurl_load(libcurl *curl);

#endif
