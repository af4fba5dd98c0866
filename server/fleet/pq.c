#include "server/fleet/pq.h"

#include <pthread.h>

#include "server/loader/loader.h"

struct libpq pq;
static bool is_loaded;

static void load(void)
{
#define X(name) {"PQ" #name, &pq.name},
    is_loaded = !library_load("libpq.so.5", (const library_call[]){LIBPQ_CALLS(X){0}});
#undef X
}

const char *pq_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? NULL : "needs PostgreSQL's client library (Debian: libpq5)";
}
