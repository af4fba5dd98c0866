/* The commands about the state folder as a whole. */

#include "common/secure/identity.h"
#include "server/core/base/json_values.h"
#include "server/ctl/admin_client.h"
#include "server/ctl/commands.h"
#include "server/store/files/backup.h"

enum { WHY_SIZE = PATH_MAX + 512 };

static json_t *summary_json(const backup_summary *summary)
{
    return json_pack("{sI sI sI}", "laps", (json_int_t)summary->laps, "drivers",
                     (json_int_t)summary->drivers, "races", (json_int_t)summary->races);
}

/* A running daemon may hold laps that it has yet to save. */
static void wait_for_daemon(const ctl *self)
{
    int connection = admin_connect(self->folder);
    json_t *reply = connection < 0 ? NULL : admin_exchange(connection, 1, (const char *[]){"sync"});
    if (json_is_false(json_object_get(reply, "ok")))
        ctl_fail("the backup will lack what the server cannot save yet: %s",
                 row_text(reply, "message"));
    json_decref(reply);
}

int ctl_backup(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 1, 1) < 0)
        return CTL_USAGE;
    if (!ctl_folder(self))
        return CTL_FAILED;
    wait_for_daemon(self);
    backup_summary summary;
    char why[WHY_SIZE];
    if (!backup_write(self->folder, argv[0], &summary, why, sizeof why))
        return ctl_fail("%s", why);
    return ctl_report(
        self, summary_json(&summary),
        "wrote %s (laps: %lld, races: %lld); it holds the server's key, so keep it private",
        argv[0], (long long)summary.laps, (long long)summary.races);
}

int ctl_restore(ctl *self, int argc, char **argv)
{
    bool force = false;
    if (ctl_parse(self, argc, argv, (const ctl_option[]){{"force", .flag = &force}, {0}}, 1, 1) < 0)
        return CTL_USAGE;
    if (!ctl_folder(self))
        return CTL_FAILED;
    backup_summary summary;
    char why[WHY_SIZE];
    if (!backup_restore(self->folder, argv[0], force, &summary, why, sizeof why))
        return ctl_fail("%s", why);
    return ctl_report(
        self, summary_json(&summary),
        "restored the server's key and results (laps: %lld, races: %lld) to %s%s%s%s",
        (long long)summary.laps, (long long)summary.races, self->folder,
        summary.replaced[0] ? "; what was there is now in " : "", summary.replaced,
        summary.had_digest
            ? ""
            : "; a backup of release 1.0 has no digest, so only its structure was checked");
}

int ctl_identity(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 0, 0) < 0)
        return CTL_USAGE;
    if (!ctl_folder(self))
        return CTL_FAILED;
    uint8_t seed[STATE_KEY_BYTES];
    char why[WHY_SIZE];
    if (!state_key(self->folder, false, seed, why, sizeof why))
        return ctl_fail("%s", why);
    identity_pair pair;
    identity_signer signer;
    identity_noise_pair(seed, &pair);
    identity_lap_signer(seed, &signer);
    return ctl_print(self, json_pack("{so so}", "server_key", hex_of(pair.public_key),
                                     "signing_key", hex_of(signer.public_key)));
}
