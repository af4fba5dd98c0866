#include "common/track/shipped.h"

#include "common/track/digest.h"
#include "server/import/import.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

size_t import_shipped_count(void)
{
    return SHIPPED_COURSES;
}

const char *import_shipped_name(size_t index)
{
    return shipped_courses[index].name;
}

bool import_shipped(const char *name, import_track *out)
{
    for (const shipped_course *at = shipped_courses; at < shipped_courses + SHIPPED_COURSES; at++) {
        if (strcasecmp(name, at->name) != 0)
            continue;
        snprintf(out->name, sizeof out->name, "%s", at->name);
        out->scenery = SCENERY_COUNTRY;
        out->wire_bytes = at->wire_bytes;
        memcpy(out->wire, at->wire, at->wire_bytes);
        course_digest(out->wire, out->wire_bytes, out->digest);
        return true;
    }
    return false;
}
