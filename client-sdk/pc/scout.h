/* Keeps a list of a server's fleet, which a thread measures so that no frame waits for it. */
#ifndef CLIENT_SDK_PC_SCOUT_H
#define CLIENT_SDK_PC_SCOUT_H

#include <chicane/fleet.h>

typedef struct scout_trip scout_trip;

typedef struct {
    scout_trip *away, *back; /* The one under way, and the last that found anything. */
    uint32_t sent_us;
} scout;

/* Starts to measure the fleet of that server, giving up any earlier trip. */
void scout_send(scout *self, const char *address, uint32_t now_us);
/* The list as last measured, in chicane_fleet_list's order. It is empty for a single server. */
const chicane_fleet_server *scout_servers(scout *self, unsigned *count);
/* For a screen that shows the list: measures it again now and then. */
void scout_refresh(scout *self, const char *address, uint32_t now_us);
void scout_forget(scout *self);

#endif
