#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/config/config.h"
#include "server/daemon/daemon.h"
#include "server/daemon/fleet/numbered.h"
#include "server/daemon/report/log.h"

/* Changes nothing. The database, if there is one, knows the tracks added with chicanectl. It may
 * be an older release's, since admins check before they restart into an upgrade. */
static bool check(settings *read, const char *state_dir, char *why, size_t why_bytes)
{
    store *db = store_open_any_version(state_dir, why, why_bytes);
    bool good = config_load_tracks(read, db, why, why_bytes);
    if (good)
        printf("%s is good: %zu room%s\n", read->path ? read->path : "the default configuration",
               read->room_count, read->room_count == 1 ? "" : "s");
    if (db)
        store_close(db);
    settings_release(read);
    return good;
}

static bool run(const daemon_options *options, char *why, size_t why_bytes)
{
    settings *read = options_read_settings(options, why, why_bytes);
    if (!read)
        return false;
    char state_dir[PATH_MAX];
    if (!state_find(options->state_dir ? options->state_dir : read->state_dir, state_dir, why,
                    why_bytes)) {
        settings_release(read);
        return false;
    }
    if (options->member && !options->state_dir)
        numbered_adapt_folder(state_dir, options->member);
    if (options->check)
        return check(read, state_dir, why, why_bytes);
    log_start();
    bool served = daemon_run(options, read, state_dir, why, why_bytes);
    log_stop();
    return served;
}

int main(int argc, char **argv)
{
    daemon_options options;
    int status = options_parse(&options, argc, argv);
    if (status != OPTIONS_RUN)
        return status;
    /* A closed pipe and a file size limit are errors to report, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    char why[DAEMON_WHY_BYTES] = "cannot start libsodium", printable[DAEMON_WHY_BYTES];
    if (sodium_init() >= 0 && run(&options, why, sizeof why))
        return EXIT_SUCCESS;
    text_copy_printable(printable, sizeof printable, why);
    fprintf(stderr, "chicaned: %s\n", printable);
    return EXIT_FAILURE;
}
