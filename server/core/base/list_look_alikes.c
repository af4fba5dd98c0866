/* Run by the build: writes out Unicode's confusable characters, as ICU has them, for looks.c. To
 * link ICU itself would add 4 MB to the server's memory and 3 ms to each run of chicanectl. */
#include <stdio.h>
#include <unicode/unorm2.h>
#include <unicode/uspoof.h>
#include <unicode/ustring.h>

#include "server/core/base/looks.h"

enum { MOST_UNITS = 64 };

static void list(const USpoofChecker *checker, UChar32 character, UErrorCode *status)
{
    UChar text[2], look[MOST_UNITS];
    int32_t length, look_length;
    u_strFromUTF32(text, 2, &length, &character, 1, status);
    /* Names are decomposed first, so a character that would be is never looked up. */
    if (!unorm2_isNormalized(unorm2_getNFKDInstance(status), text, length, status))
        return;
    look_length = uspoof_getSkeleton(checker, 0, text, length, look, MOST_UNITS, status);
    if (U_FAILURE(*status) || (look_length == length && u_memcmp(look, text, length) == 0))
        return;
    char bytes[3 * MOST_UNITS];
    u_strToUTF8(bytes, sizeof bytes, &length, look, look_length, status);
    if (length > LOOK_ALIKE_BYTES_MAX)
        return;
    printf("{0x%X, \"", (unsigned)character);
    for (int32_t i = 0; U_SUCCESS(*status) && i < length; i++)
        printf("\\%03o", (unsigned char)bytes[i]);
    puts("\"},");
}

int main(void)
{
    UErrorCode status = U_ZERO_ERROR;
    USpoofChecker *checker = uspoof_open(&status);
    for (UChar32 character = 1; U_SUCCESS(status) && character <= UCHAR_MAX_VALUE; character++)
        if (u_isdefined(character) && u_charType(character) != U_SURROGATE)
            list(checker, character, &status);
    uspoof_close(checker);
    if (U_FAILURE(status))
        fprintf(stderr, "list-look-alikes: %s\n", u_errorName(status));
    return U_FAILURE(status) || fflush(stdout) != 0;
}
