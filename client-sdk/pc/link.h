/* Links of the form chicane://HOST[:PORT][/ROOM]. They come from strangers' web pages, so a link
 * can choose a server and a room and nothing else. */
#ifndef CLIENT_SDK_PC_LINK_H
#define CLIENT_SDK_PC_LINK_H

#include <chicane/udp.h>

typedef struct {
    char address[CHICANE_ADDRESS_BYTES];
    char room[CHICANE_TITLE_BYTES]; /* Empty for the server's default. */
} race_link;

bool race_link_is_meant(const char *text);
/* Returns what is wrong with it, or NULL. */
const char *race_link_read(const char *text, race_link *link);

#endif
