/* A replay with a crash in it. The server's headers cannot share a file with the game's. */
#ifndef TESTS_UNIT_GAME_SHUNT_FILE_H
#define TESTS_UNIT_GAME_SHUNT_FILE_H

#include <stdint.h>

/* Exports a race in which red runs into blue, and returns that incident's at_ms. */
uint32_t record_a_shunt(char *path);

#endif
