/* The part of <string.h> that the console has. */
#ifndef CLIENT_SDK_PS1_RUNTIME_INCLUDE_STRING_H
#define CLIENT_SDK_PS1_RUNTIME_INCLUDE_STRING_H

#include <stddef.h>

void *memcpy(void *restrict to, const void *restrict from, size_t bytes);
void *memmove(void *to, const void *from, size_t bytes);
void *memset(void *to, int value, size_t bytes);
int memcmp(const void *left, const void *right, size_t bytes);
void *memchr(const void *bytes, int value, size_t count);
size_t strlen(const char *text);
int strcmp(const char *left, const char *right);

#endif
