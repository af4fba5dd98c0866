/* The input as a chicane:// link, after its scheme. */
#include "client-sdk/pc/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text;
    race_link link;
    if (asprintf(&text, "chicane://%.*s", (int)size, (const char *)data) < 0)
        abort();
    if (!race_link_read(text, &link) &&
        (strlen(link.room) >= sizeof link.room || strpbrk(link.room, "\n\033") ||
         !link.address[0] || strpbrk(link.address, " \"/\\@")))
        abort();
    free(text);
    return 0;
}
