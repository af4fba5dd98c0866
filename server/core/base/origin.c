#include "server/core/base/origin.h"

#include <string.h>
#include <strings.h>

bool origin_split(const char *origin, host_and_port *page)
{
    const char *scheme_end = strstr(origin, "://");
    return scheme_end && address_split(scheme_end + strlen("://"), page);
}

origin_likeness origin_compare(const char *origin, const char *host)
{
    host_and_port page, site;
    if (!host || !origin_split(origin, &page) || !address_split(host, &site) ||
        strcasecmp(page.host, site.host) != 0)
        return ORIGIN_OTHER_HOST;
    bool is_same_port = !site.has_port || (page.has_port && page.port == site.port);
    return is_same_port ? ORIGIN_SAME : ORIGIN_OTHER_PORT;
}
