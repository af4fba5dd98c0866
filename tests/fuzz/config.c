/* The configuration file. */
#include <stdlib.h>
#include <string.h>

#include "server/config/config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char why[256] = "";
    settings *all = config_parse((const char *)data, size, "fuzz.ini", NULL, why, sizeof why);
    if (!all && (strncmp(why, "fuzz.ini:", 9) != 0 || strchr(why, '\n') || !text_is_utf8(why)))
        abort();
    for (size_t i = 0; all && i < all->room_count; i++) {
        const settings_room *room = &all->rooms[i];
        if (name_fault(room->name) || !room->tracks.count || !room->session_count ||
            room->bots > room->cars || room->cars > 32)
            abort();
    }
    settings_release(all);
    return 0;
}
