#include "server/loader/loader.h"

#include <dlfcn.h>
#include <string.h>

const char *library_load(const char *file, const library_call *calls)
{
    void *library = dlopen(file, RTLD_LAZY);
    for (; library && calls->name; calls++) {
        void *function = dlsym(library, calls->name);
        if (!function)
            return dlerror();
        memcpy(calls->pointer, &function, sizeof function);
    }
    return library ? NULL : dlerror();
}
