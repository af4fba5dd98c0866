#include "common/secure/name_fold.h"

#include <string.h>
#include <strings.h>
#include <utf8proc.h>

bool name_fold(const char *name, char folded[NAME_FOLDED_SIZE])
{
    const utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                      UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    utf8proc_int32_t work[NAME_FOLDED_SIZE + 1];
    utf8proc_ssize_t length =
        utf8proc_decompose((const utf8proc_uint8_t *)name, 0, work, NAME_FOLDED_SIZE, options);
    folded[0] = '\0';
    if (length < 0 || length > NAME_FOLDED_SIZE)
        return false;
    length = utf8proc_reencode(work, length, options);
    if (length < 0 || length >= NAME_FOLDED_SIZE)
        return false;
    memcpy(folded, work, (size_t)length + 1);
    return true;
}

bool name_is_ascii(const char *name)
{
    while (*name && !(*name & 0x80))
        name++;
    return !*name;
}

bool name_equal(const char *a, const char *b)
{
    if (name_is_ascii(a) && name_is_ascii(b))
        return strcasecmp(a, b) == 0;
    char folded_a[NAME_FOLDED_SIZE], folded_b[NAME_FOLDED_SIZE];
    return name_fold(a, folded_a) && name_fold(b, folded_b) && strcmp(folded_a, folded_b) == 0;
}
