/* Text from a server or a file, made safe to show. */
#ifndef CLIENT_SDK_CORE_WORDS_H
#define CLIENT_SDK_CORE_WORDS_H

#include <stddef.h>

/* Copies as many whole characters as fit, with "?" for control codes and for what is not UTF-8.
 * `text` may be NULL. */
void words_copy(char *out, size_t out_bytes, const char *text);
#define WORDS_COPY(array, text) words_copy(array, sizeof(array), text)

#endif
