#include "server/push/curl.h"

#include "server/loader/loader.h"

const char *libcurl_load(libcurl *curl)
{
#define X(name) {"curl_" #name, &curl->name},
    const char *fault = library_load("libcurl.so.4", (const library_call[]){LIBCURL_CALLS(X){0}});
#undef X
    if (fault)
        return fault;
    CURLcode outcome = curl->global_init(CURL_GLOBAL_DEFAULT);
    return outcome == CURLE_OK ? NULL : curl->easy_strerror(outcome);
}
