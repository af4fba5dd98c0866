/* `--member N`: one of several servers on a machine that share a configuration file. */
#ifndef SERVER_DAEMON_FLEET_NUMBERED_H
#define SERVER_DAEMON_FLEET_NUMBERED_H

#include <limits.h>

#include "server/core/settings.h"

enum { NUMBERED_MOST = 255 };

/* Makes the file's settings member `number`'s own. Its addresses must have been checked. */
bool numbered_adapt_settings(settings *read, uint32_t number, char *why, size_t why_bytes);
/* Turns the usual state folder, as state_find gives it, into the member's. */
void numbered_adapt_folder(char folder[PATH_MAX], uint32_t number);
/* 0 unless it is a member's number. */
uint32_t numbered_parse(const char *text);

#endif
