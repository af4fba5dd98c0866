/* Turns a finished centre line, spaced 1 m, into a course's bytes. */
#ifndef SERVER_IMPORT_FITTING_PACK_H
#define SERVER_IMPORT_FITTING_PACK_H

#include "server/import/source.h"

/* Fills in `out`'s bytes, which course_decode has accepted. */
bool pack_course(const line *centre, import_track *out, const complaint *to);

#endif
