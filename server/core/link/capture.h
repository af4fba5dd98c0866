/* Turns a room's exact cars into the coarse frame that snapshots carry. */
#ifndef SERVER_CORE_LINK_CAPTURE_H
#define SERVER_CORE_LINK_CAPTURE_H

#include "common/race/field.h"
#include "common/wire/cars.h"

void capture_frame(const race_field *field, uint32_t tick, cars_frame *frame);

#endif
