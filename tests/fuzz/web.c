/* A path and query, put to a site that has laps, a race and a private room. */
#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/web/paddock.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *address = strndup((const char *)data, size);
    const char *body = paddock_visit(address);
    const site_response *response = &paddock_open()->response;
    /* An answer may repeat the question, less what is not printable. */
    bool echoes = strcasestr(address, "hermit") || strcasestr(address, "hideout");
    for (const char *at = address; *at; at++)
        echoes |= response->status != 200 && !isprint((unsigned char)*at);
    if (!echoes && (strstr(body, "hermit") || strstr(body, "hideout")))
        abort();
    if (strstr(response->type, "html") && (strstr(body, "<script>") || !text_is_utf8(body)))
        abort();
    if (strstr(response->type, "json")) {
        json_t *parsed = json_loadb(body, response->body_bytes, 0, NULL);
        if (!parsed)
            abort();
        json_decref(parsed);
    }
    free(address);
    return 0;
}
