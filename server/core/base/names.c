#include "server/core/base/names.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#define BRAILLE_BLANK 0x2800
#define MARKS_IN_A_ROW_MAX 3

static bool is_printable(utf8proc_int32_t character)
{
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_CS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return false;
    default:
        return true;
    }
}

static bool is_invisible(utf8proc_int32_t character)
{
    /* utf8proc's "ignorable" leaves out the Hangul fillers, which are letters with no ink. */
    bool filler = character == 0x115F || character == 0x1160 || character == 0x3164 ||
                  character == 0xFFA0 || character == BRAILLE_BLANK;
    return filler || !is_printable(character) || utf8proc_get_property(character)->ignorable ||
           (character != ' ' && utf8proc_category(character) == UTF8PROC_CATEGORY_ZS);
}

static bool is_mark(utf8proc_int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}

const char *name_fault(const char *name)
{
    size_t bytes = strlen(name);
    if (bytes == 0)
        return "is empty";
    if (bytes > NAME_BYTES_MAX)
        return "is longer than 32 bytes";
    int marks = 0;
    for (const char *at = name; *at;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &character);
        if (step < 0)
            return "is not UTF-8";
        if (is_invisible(character))
            return "has a control or invisible character";
        marks = is_mark(character) ? marks + 1 : 0;
        if (marks > (at == name ? 0 : MARKS_IN_A_ROW_MAX))
            return "has a stray accent";
        at += step;
    }
    if (name[0] == ' ' || name[bytes - 1] == ' ' || strstr(name, "  "))
        return "has a space at one end, or two in a row";
    char folded[NAME_FOLDED_SIZE];
    return name_fold(name, folded) ? NULL : "is too long when spelt out";
}

bool text_is_utf8(const char *text)
{
    return utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

void text_copy_printable(char *out, size_t out_size, const char *text)
{
    size_t used = 0;
    while (*text) {
        utf8proc_int32_t character;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &character);
        if (step < 0) {
            text++;
            continue;
        }
        if (used + (size_t)step >= out_size)
            break;
        if (is_printable(character)) {
            memcpy(out + used, text, (size_t)step);
            used += (size_t)step;
        }
        text += step;
    }
    out[used] = '\0';
}

void text_format_printable(char *out, size_t out_size, const char *format, va_list arguments)
{
    char whole[1024];
    vsnprintf(whole, sizeof whole, format, arguments);
    text_copy_printable(out, out_size, whole);
}

void name_tag(char tagged[NAME_SIZE], const char *name, char sign, const uint8_t *tag,
              unsigned attempt)
{
    char suffix[24];
    size_t length =
        (size_t)snprintf(suffix, sizeof suffix, "%c%02x%02x%02x", sign, tag[0], tag[1], tag[2]);
    if (attempt > 1)
        length += (size_t)snprintf(suffix + length, sizeof suffix - length, "-%u", attempt);
    text_copy_printable(tagged, NAME_SIZE - length, name);
    if (name_fault(tagged))
        text_copy_printable(tagged, NAME_SIZE - length, "driver");
    memcpy(tagged + strlen(tagged), suffix, length + 1);
}
