/* The daemon's command line, and the settings that follow from it. */
#ifndef SERVER_DAEMON_OPTIONS_H
#define SERVER_DAEMON_OPTIONS_H

#include "server/core/settings.h"

/* What is given here overrides the configuration file. */
typedef struct {
    const char *config, *state_dir, *http;
    settings_words listen, tracks;
    uint32_t member; /* Or 0. */
    bool check;
} daemon_options;

enum { OPTIONS_RUN = -1 };
/* Returns OPTIONS_RUN, or the status to exit with once it has printed help or a complaint. */
int options_parse(daemon_options *options, int argc, char **argv);

/* Reads and checks the configuration, but for its tracks. It may block, and may run on any thread.
 * NULL on failure. */
settings *options_read_settings(const daemon_options *options, char *why, size_t why_bytes);

const settings_words *options_listen(const daemon_options *options, const settings *read);
/* NULL if the web pages are off. */
const char *options_http(const daemon_options *options, const settings *read);

#endif
