/* The keys of the servers met so far, kept beside the drivers' (see <chicane/keys.h>). */
#ifndef CLIENT_SDK_UDP_KEY_FILES_H
#define CLIENT_SDK_UDP_KEY_FILES_H

#include <chicane/keys.h>

/* `server` is "host:port". */
bool pin_load(const char *server, chicane_key *key, bool *found, char *why, size_t why_bytes);
bool pin_save(const char *server, const chicane_key *key, char *why, size_t why_bytes);

#endif
