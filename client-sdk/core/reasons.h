/* The public reasons and the two kinds that travel on the wire. */
#ifndef CLIENT_SDK_CORE_REASONS_H
#define CLIENT_SDK_CORE_REASONS_H

#include "proto/race.pb-c.h"
#include "proto/wire.pb-c.h"

#include <chicane/reason.h>

chicane_reason reason_of_closing(Chicane__Closing closing);
chicane_reason reason_of_refusal(Chicane__Refusal__Reason refusal);

#endif
