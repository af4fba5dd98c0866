#include "tests/unit/game/shunt_file.h"

#include <stdio.h>

#include "server/proofs/export.h"
#include "tests/unit/incidents/meddling.h"

static bool write_race(void *path, const store_race *race)
{
    identity_signer signer;
    identity_lap_signer((uint8_t[IDENTITY_SEED_BYTES]){1}, &signer);
    export_file file;
    const char *why;
    ck_assert(export_race(race, &signer, &file, &why));
    FILE *out = fopen(path, "wb");
    ck_assert_ptr_nonnull(out);
    ck_assert_uint_eq(fwrite(file.bytes, 1, file.size, out), file.size);
    ck_assert_int_eq(fclose(out), 0);
    free(file.bytes);
    return true;
}

uint32_t record_a_shunt(char *path)
{
    rig *self = rig_open("[room a]\ntracks = club\nsessions = race 1laps\nrace_control = advice\n");
    rig_driver *blue = rig_join(self, "blue", ""), *red = rig_join(self, "red", "");
    start(self, red);
    rig_run(self, 12);
    shunt(self, red, blue);
    red->meddle = blue->meddle = NULL;
    red->top_speed_m_s = blue->top_speed_m_s = 0;
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_int_eq(store_visit_races(self->db, 1, false, write_race, path), STORE_FOUND);
    uint32_t at_ms = (uint32_t)strtoul(rig_sql(self, "select at_ms from incidents"), NULL, 10);
    rig_close(self);
    return at_ms;
}
