#include "tests/sim/exports.h"

#include <stdlib.h>

identity_signer exports_signer(void)
{
    identity_signer signer;
    identity_lap_signer((const uint8_t[IDENTITY_SEED_BYTES]){1}, &signer);
    return signer;
}

static bool take_lap(void *file, const store_lap *lap)
{
    identity_signer signer = exports_signer();
    const char *why;
    if (!export_lap(lap, &signer, file, &why))
        sim_fail("exporting a lap", why);
    return false;
}

static bool take_race(void *file, const store_race *race)
{
    identity_signer signer = exports_signer();
    const char *why;
    if (!export_race(race, &signer, file, &why))
        sim_fail("exporting a race", why);
    return false;
}

exports exports_make(sim *world)
{
    exports made = {0};
    store_visit_laps(world->db, 0, false, take_lap, &made.lap);
    store_visit_races(world->db, 0, false, take_race, &made.race);
    return made;
}

void exports_free(exports *made)
{
    free(made->lap.bytes);
    free(made->race.bytes);
}

chicane_replay *exports_open(const export_file *file)
{
    char why[128] = "";
    chicane_replay *replay;
    if (chicane_replay_init(malloc(chicane_replay_bytes()), chicane_replay_bytes(), file->bytes,
                            file->size, &replay, why, sizeof why) != CHICANE_OK)
        sim_fail("opening a replay", why);
    return replay;
}
