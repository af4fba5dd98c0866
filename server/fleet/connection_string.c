/* Checks a connection string before it is used. libpq's own complaints quote the string, and a
 * password with an odd character in it would be taken for a host or a port, and logged as that. */
#include <string.h>

#include "server/fleet/fleet.h"
#include "server/fleet/pq.h"

#define URI_ADVICE "in a URI, write the password's @, /, ? and % as %40, %2F, %3F and %25"

static bool is_misread(const PQconninfoOption *option)
{
    const char *value = option->val ? option->val : "";
    /* A missing space or & runs it into the value before. */
    if (!strstr(option->keyword, "password") && strstr(value, "password="))
        return true;
    if (strcmp(option->keyword, "port") == 0)
        return value[strspn(value, "0123456789, ")];
    /* A host that starts with @ is a socket. */
    if (strcmp(option->keyword, "host") == 0)
        return value[0] && strchr(value + 1, '@');
    return strcmp(option->keyword, "dbname") == 0 && strpbrk(value, "@=");
}

const char *fleet_connection_fault(const char *connection)
{
    const char *fault = pq_load();
    if (fault)
        return fault;
    PQconninfoOption *options = pq.conninfoParse(connection, NULL);
    if (!options)
        return "is not a connection string, like postgresql://chicane@db/race or "
               "host=db dbname=race password='two words'";
    for (const PQconninfoOption *option = options; option->keyword; option++)
        if (is_misread(option))
            fault = "has a host, port, user or database that cannot be right: " URI_ADVICE;
    pq.conninfoFree(options);
    return fault;
}
