/* Content lines of iCalendar, RFC 5545. */
#ifndef SERVER_WEB_ICALENDAR_H
#define SERVER_WEB_ICALENDAR_H

#include <stdio.h>

/* Escapes and folds `text`, which is UTF-8. */
void icalendar_text(FILE *out, const char *name, const char *text);
/* `utc` is like 2027-01-24T20:00:00Z. */
void icalendar_time(FILE *out, const char *name, const char *utc);

#endif
