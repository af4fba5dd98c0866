/* What a venue remembers of drivers who were at fault, by key, so that leaving clears nothing. */
#ifndef SERVER_CORE_ROOM_PARTS_CONDUCT_H
#define SERVER_CORE_ROOM_PARTS_CONDUCT_H

#include "server/core/room/hooks.h"

#define CONDUCT_DRIVERS 64 /* Past this many, the one with least against it is forgotten. */
#define CONDUCT_BARRED_MINUTES 10

/* All zeros is empty. */
typedef struct {
    struct conduct_entry {
        uint8_t key[LEAGUE_KEY_BYTES];
        int64_t clear_unix_ms; /* When its last strike will have been forgiven. */
        bool is_barred;        /* Until then. */
    } entries[CONDUCT_DRIVERS];
} conduct_book;

typedef enum { CONDUCT_CLEAN, CONDUCT_NOTED, CONDUCT_WARNED, CONDUCT_BARRED } conduct_standing;

conduct_standing conduct_of(const conduct_book *book, const uint8_t *key, int64_t unix_ms);
/* Returns the standing that it leads to. */
conduct_standing conduct_strike(conduct_book *book, const uint8_t *key, int64_t unix_ms);

#endif
