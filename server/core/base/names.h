/* What a name or a line of chat may hold. */
#ifndef SERVER_CORE_BASE_NAMES_H
#define SERVER_CORE_BASE_NAMES_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/secure/name_fold.h"

#define NAME_BYTES_MAX 32
#define NAME_SIZE (NAME_BYTES_MAX + 1)
#define ROOM_LABEL_SIZE (NAME_SIZE + 12) /* With the number of its copy: "hotlap#2". */
#define NAME_OF_BOTS "robot "            /* And a number. */
#define CHAT_BYTES_MAX 160

/* NULL for a good name; otherwise what is wrong, worded to follow "the name". A good name is 1 to
 * 32 bytes of UTF-8 with no control or invisible character, and only single spaces within. */
const char *name_fault(const char *name);

/* For a name that is taken: as much of it as fits, a sign, three bytes of `tag` in hex, and from
 * the second attempt a number. */
void name_tag(char tagged[NAME_SIZE], const char *name, char sign, const uint8_t *tag,
              unsigned attempt);

bool text_is_utf8(const char *text);

/* Copies as many whole characters as fit, leaving out those that could steer a terminal or turn
 * the direction of text. Bytes that are not UTF-8 are left out too. */
void text_copy_printable(char *out, size_t out_size, const char *text);
/* The same, of what vsnprintf makes. */
void text_format_printable(char *out, size_t out_size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#endif
