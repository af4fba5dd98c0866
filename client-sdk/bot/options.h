/* chicane-bot's command line. */
#ifndef CLIENT_SDK_BOT_OPTIONS_H
#define CLIENT_SDK_BOT_OPTIONS_H

#include <chicane/strategy.h>

typedef struct {
    const char *address, *name, *room, *password, *enrol_code;
    unsigned cars, laps, races, rate;
    double seconds; /* 0 for no limit. */
    unsigned best_skill, worst_skill;
    unsigned front_wing, rear_wing;
    chicane_car_kind car;
    bool json, quiet, accept_new_key, spectate, sign_up, nearest;
} bot_options;

/* Exits after --help or --version, and with 2 after a wrong call. */
bot_options options_read(int argc, char **argv);

#endif
