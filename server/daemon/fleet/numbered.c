#include "server/daemon/fleet/numbered.h"

#include <stdio.h>
#include <strings.h>

#include "server/core/base/memory.h"
#include "server/core/room/parts/calendar.h"
#include "server/sockets/address.h"

static uint32_t usual_port(void)
{
    return (uint32_t)strtoul(ADDRESS_DEFAULT_PORT, NULL, 10);
}

/* Port 0 is any port, and stays so. */
static bool move_port(char **place, uint32_t number)
{
    host_and_port parts;
    if (!address_split(*place, &parts))
        return false;
    uint32_t port = parts.has_port ? parts.port : usual_port();
    char *moved;
    if (port + number > UINT16_MAX ||
        asprintf(&moved, strchr(parts.host, ':') ? "[%s]:%u" : "%s:%u", parts.host,
                 port ? port + number : 0) < 0)
        return false;
    free(*place);
    *place = moved;
    return true;
}

static bool move_ports(settings *read, uint32_t number)
{
    if (read->listen.count == 0)
        settings_words_add(&read->listen, ":" ADDRESS_DEFAULT_PORT);
    if (!read->http)
        read->http = memory_or_abort(strdup("127.0.0.1"));
    bool fits = strcasecmp(read->http, "off") == 0 || move_port(&read->http, number);
    for (size_t i = 0; i < read->listen.count; i++)
        fits = fits && move_port(&read->listen.items[i], number);
    if (!read->public_address.has_port)
        return fits;
    fits = fits && read->public_address.port + number <= UINT16_MAX;
    read->public_address.port += (uint16_t)number;
    return fits;
}

static void move_site(settings *read, uint32_t number)
{
    char *below;
    if (!read->site_url || asprintf(&below, "%s%u/", read->site_url, number) < 0)
        return;
    free(read->site_url);
    read->site_url = below;
}

/* A round is run once, so it is left to the server that has no number. */
static void leave_rounds(settings *read)
{
    for (size_t i = read->room_count; i-- > 0;)
        if (calendar_needs_people(&read->rooms[i]))
            settings_remove_room(read, i);
}

static const char *adapt(settings *read, uint32_t number)
{
    char name[2 * NAME_SIZE];
    if (!read->fleet)
        return "needs a fleet line in [server], or its laps would stand on boards of their own";
    if (snprintf(name, sizeof name, "%s %u", read->name, number) > NAME_BYTES_MAX)
        return "adds its number to the server's name, which is then longer than 32 bytes";
    memcpy(read->name, name, sizeof read->name);
    if (!move_ports(read, number))
        return "adds its number to each port, which is then above 65535";
    move_site(read, number);
    leave_rounds(read);
    return read->room_count ? NULL : "needs a room that has no start and no championship";
}

bool numbered_adapt_settings(settings *read, uint32_t number, char *why, size_t why_bytes)
{
    const char *fault = adapt(read, number);
    if (fault)
        snprintf(why, why_bytes, "--member %u %s", number, fault);
    return !fault;
}

void numbered_adapt_folder(char folder[PATH_MAX], uint32_t number)
{
    size_t length = strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    snprintf(folder + length, PATH_MAX - length, "-%u", number);
}

uint32_t numbered_parse(const char *text)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    return text[0] >= '1' && text[0] <= '9' && !*end && number <= NUMBERED_MOST ? (uint32_t)number
                                                                                : 0;
}
