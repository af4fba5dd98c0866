#include "client-sdk/pc/scout.h"

#include "client-sdk/pc/memory.h"
#include <SDL.h>

#define REFRESH_US 4000000U

struct scout_trip {
    SDL_atomic_t holders; /* The game and, until it has finished, the thread. */
    char address[CHICANE_ADDRESS_BYTES], fallback[CHICANE_ADDRESS_BYTES];
    unsigned count;
    chicane_fleet_server servers[CHICANE_MAX_FLEET];
};

static void release(scout_trip *trip)
{
    if (trip && SDL_AtomicDecRef(&trip->holders))
        free(trip);
}

static bool list_from(scout_trip *trip, const char *address)
{
    char why[CHICANE_TEXT_BYTES];
    return chicane_fleet_list(address, trip->servers, CHICANE_MAX_FLEET, &trip->count, why,
                              sizeof why) == CHICANE_OK;
}

static int travel(void *context)
{
    scout_trip *trip = context;
    /* A server that has stopped cannot list the others, but they can. */
    if (!list_from(trip, trip->address) && trip->fallback[0] && list_from(trip, trip->fallback))
        for (unsigned i = 0; i < trip->count; i++)
            trip->servers[i].was_asked = false;
    release(trip);
    return 0;
}

const chicane_fleet_server *scout_servers(scout *self, unsigned *count)
{
    if (self->away && SDL_AtomicGet(&self->away->holders) == 1) {
        release(self->back);
        self->back = self->away;
        self->away = NULL;
    }
    *count = self->back && self->back->count > 1 ? self->back->count : 0;
    return *count ? self->back->servers : NULL;
}

void scout_send(scout *self, const char *address, uint32_t now_us)
{
    scout_trip *trip = memory_zeroed(sizeof *trip);
    SDL_strlcpy(trip->address, address, sizeof trip->address);
    unsigned count;
    const chicane_fleet_server *known = scout_servers(self, &count);
    if (self->back && strcmp(self->back->address, address) != 0)
        count = 0;
    for (unsigned i = 0; i < count && !trip->fallback[0]; i++)
        if (!known[i].was_asked && known[i].state != CHICANE_SERVER_SILENT)
            SDL_strlcpy(trip->fallback, known[i].address, sizeof trip->fallback);
    if (count == 0)
        scout_forget(self);
    release(self->away);
    self->away = trip;
    self->sent_us = now_us;
    SDL_AtomicSet(&trip->holders, 2);
    SDL_Thread *thread = SDL_CreateThread(travel, "scout", trip);
    if (thread)
        SDL_DetachThread(thread);
    else
        SDL_AtomicSet(&trip->holders, 1);
}

void scout_refresh(scout *self, const char *address, uint32_t now_us)
{
    unsigned count;
    if (scout_servers(self, &count) && !self->away && now_us - self->sent_us >= REFRESH_US)
        scout_send(self, address, now_us);
}

void scout_forget(scout *self)
{
    release(self->away);
    release(self->back);
    *self = (scout){0};
}
