/* Times as text, in UTC. The C library's gmtime reads the zone file, and the core opens no file. */
#ifndef SERVER_CORE_BASE_UTC_H
#define SERVER_CORE_BASE_UTC_H

#include <stdint.h>

#define UTC_TEXT_SIZE 64

/* Writes a time from 1970 on, like 2027-01-24T20:00:00Z, and returns `text`. */
const char *utc_text(int64_t unix_s, char text[UTC_TEXT_SIZE]);

#endif
