/* Checks a connection string before it is used. libpq's own complaints quote the string, and a
 * password with an odd character in it would be taken for a host or a port, and logged as that. */
#include <string.h>
#include <sys/stat.h>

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

/* libpq would ignore the file, and complain on standard error at every try. */
static bool is_exposed_passfile(const PQconninfoOption *option)
{
    struct stat file;
    return strcmp(option->keyword, "passfile") == 0 && option->val &&
           stat(option->val, &file) == 0 && S_ISREG(file.st_mode) &&
           (file.st_mode & (S_IRWXG | S_IRWXO));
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
        else if (is_exposed_passfile(option))
            fault =
                "has a passfile that others may use: give it to the server's user, with mode 600";
    pq.conninfoFree(options);
    return fault;
}
