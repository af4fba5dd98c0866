#include "server/push/curl.h"

#include <dlfcn.h>

const char *libcurl_load(libcurl *curl)
{
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library)
        return dlerror();
    int missing = 0;
#define X(name)                                                                                    \
    curl->name = (typeof(curl->name))dlsym(library, "curl_" #name);                                \
    missing += !curl->name;
    LIBCURL_CALLS(X)
#undef X
    if (missing)
        return "libcurl is too old";
    CURLcode outcome = curl->global_init(CURL_GLOBAL_DEFAULT);
    return outcome == CURLE_OK ? NULL : curl->easy_strerror(outcome);
}
