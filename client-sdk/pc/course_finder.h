/* Finds the course that a player means by a name or a file. */
#ifndef CLIENT_SDK_PC_COURSE_FINDER_H
#define CLIENT_SDK_PC_COURSE_FINDER_H

#include "client-sdk/pc/courses.h"

/* `wanted` is a known course's name, a course file, or a track file as a server takes it. Returns
 * its index in the list, or -1 with what to do in `why`. */
int course_find(course_list *courses, const char *wanted, char *why, size_t why_bytes);

#endif
