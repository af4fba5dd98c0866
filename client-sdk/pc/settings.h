/* What the game remembers between runs. */
#ifndef CLIENT_SDK_PC_SETTINGS_H
#define CLIENT_SDK_PC_SETTINGS_H

#include "client-sdk/pc/input.h"
#include <chicane/udp.h>

#define SETTINGS_RECENT_SERVERS 4
#define SETTINGS_MAX_VOLUME 10
#define SETTINGS_MAX_LAPS 50

/* Switches are 0 or 1, so that one table reads and writes everything. */
typedef struct {
    char name[CHICANE_NAME_BYTES];
    int front_wing, rear_wing, colour, number;
    int car, start_tyres, start_fuel;
    int automatic_gears, steering_aid, braking_aid, traction_aid, rescue_aid;
    int camera, mirror, miles, volume, fullscreen, half_size, racing_line, renderer, ghost;
    int track, rivals, skill, laps;                              /* Offline. */
    int classes, slipstream, tyre_wear, fuel, damage, pit_stops; /* Offline too. */
    char recent[SETTINGS_RECENT_SERVERS][CHICANE_ADDRESS_BYTES];
    binding bindings[ACTIONS];
} settings;

/* No file gives the defaults. A line that makes no sense is reported and passed over. */
void settings_load(settings *self, const char *path);
/* Returns 0, or an error for host_error_text with the old file left as it was. */
int settings_save(const settings *self, const char *path);
void settings_remember_server(settings *self, const char *address);
unsigned settings_aids(const settings *self);

#endif
