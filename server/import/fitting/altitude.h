/* Tells a receiver's wandering altitude from hills. */
#ifndef SERVER_IMPORT_FITTING_ALTITUDE_H
#define SERVER_IMPORT_FITTING_ALTITUDE_H

#include "server/import/source.h"

/* Whether the source's heights would look as they do if its lap, `ring`, were level. */
bool altitude_is_noise(const import_source *source, const line *ring);

#endif
