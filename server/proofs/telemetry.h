/* A lap driven again, as a row of numbers for each tick. */
#ifndef SERVER_PROOFS_TELEMETRY_H
#define SERVER_PROOFS_TELEMETRY_H

#include <stdio.h>

#include "common/race/proof.h"
#include "server/store/store.h"

typedef enum {
    TELEMETRY_TIME_S,
    TELEMETRY_DISTANCE_M,
    TELEMETRY_OFFSET_M,
    TELEMETRY_X_M,
    TELEMETRY_Y_M,
    TELEMETRY_Z_M,
    TELEMETRY_SPEED_M_S,
    TELEMETRY_THROTTLE,
    TELEMETRY_BRAKE,
    TELEMETRY_STEER,
    TELEMETRY_GEAR,
    TELEMETRY_REVS,
    TELEMETRY_FORWARD_G,
    TELEMETRY_LATERAL_G,
    TELEMETRY_SLIP_DEG,
    TELEMETRY_FRONT_SKID,
    TELEMETRY_REAR_SKID,
    TELEMETRY_SURFACE,
    TELEMETRY_CONTACT,
    TELEMETRY_TYRE_WEAR,
    TELEMETRY_FUEL,
    TELEMETRY_FRONT_DAMAGE,
    TELEMETRY_REAR_DAMAGE,
    TELEMETRY_TOW,
    TELEMETRY_IN_PIT_LANE,
    TELEMETRY_COLUMNS
} telemetry_column;

typedef struct {
    proof_player player;
    racer start;
} telemetry;

/* For a lap that audit_lap has verified. It borrows the road and the proof. */
void telemetry_open(telemetry *self, const track_road *road, const store_lap *lap);
/* False, leaving the row alone, once the lap is over. */
bool telemetry_next(telemetry *self, double row[TELEMETRY_COLUMNS]);

/* Every row, as CSV or as a list of JSON objects. */
void telemetry_write(FILE *out, const track_road *road, const store_lap *lap, bool as_json);

#endif
