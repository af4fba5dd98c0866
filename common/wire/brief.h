/* A snapshot's `brief`: the four fields that a driver on a steady link nearly always gets, in one
 * word. It saves five bytes a snapshot. */
#ifndef COMMON_WIRE_BRIEF_H
#define COMMON_WIRE_BRIEF_H

#include "common/wire/wire.h"

/* Moves `tick`, `checksum`, `lead` and `waited` into `brief`, if all are there and they fit. */
void brief_fold(Chicane__ServerMessage *message);
/* Puts them back, if there is a `brief`. */
void brief_unfold(Chicane__ServerMessage *message);

#endif
