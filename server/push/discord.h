/* An event as a message for Discord's "Execute Webhook". */
#ifndef SERVER_PUSH_DISCORD_H
#define SERVER_PUSH_DISCORD_H

#include "server/store/feed/feed.h"

/* The JSON to post, for the caller to free. `site_url` is empty, or ends in a slash. */
char *discord_message(const feed_event *event, const char *site_url);

#endif
