#ifndef CLIENT_SDK_PC_OPTIONS_H
#define CLIENT_SDK_PC_OPTIONS_H

#include <stdbool.h>

/* The command line. What it does not give is null or zero. */
typedef struct {
    const char *address, *name, *room, *password, *enrol_code;
    const char *track, *replay, *screenshot, *export_key, *import_key;
    bool autopilot, spectate, fullscreen, accept_new_key, racing_line, nearest;
    int camera, renderer; /* -1 if not given. */
    int colour, number;
    int car; /* 1 more than its chicane_car_kind, or 0 if not given. */
    int width, height;
    double seconds;
} options;

/* Exits after --help or --version, or with status 2 on a wrong call. */
options options_read(int argc, char **argv);

#endif
