#ifndef CLIENT_SDK_UDP_FLEET_H
#define CLIENT_SDK_UDP_FLEET_H

#include <chicane/fleet.h>

/* The order that chicane_fleet_list promises. There is at least one. */
void fleet_put_in_order(chicane_fleet_server *servers, unsigned count);

#endif
