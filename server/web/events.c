#include "server/web/events.h"

#include <stdlib.h>
#include <string.h>

#include "server/sockets/address.h"
#include "server/web/replies.h"

enum { MOST_DIGITS = 18 };

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned status, const char *type,
                              const char *body)
{
    site_response response = {.status = status,
                              .type = type,
                              .security_policy = "default-src 'none'",
                              .allows_other_origins = true,
                              .body = strdup(body),
                              .body_bytes = strlen(body)};
    enum MHD_Result result = response.body ? reply_response(connection, &response, true) : MHD_NO;
    site_response_free(&response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *json)
{
    return answer(connection, status, "application/json", json);
}

enum MHD_Result events_open(event_streams *streams, struct MHD_Connection *connection,
                            const char *method)
{
    const char *after = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "after");
    if (MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, NULL, NULL) != (after != NULL))
        return refuse(connection, MHD_HTTP_BAD_REQUEST,
                      "{\"error\":\"The only parameter here is after.\"}\n");
    /* A browser that reconnects repeats its first query, so the header is the later word. */
    const char *id = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Last-Event-ID");
    if (!id || !*id)
        id = after ? after : "";
    if (id[strspn(id, "0123456789")] || strlen(id) > MOST_DIGITS)
        return refuse(connection, MHD_HTTP_BAD_REQUEST,
                      "{\"error\":\"Last-Event-ID and after must be the id of an event.\"}\n");
    if (strcmp(method, "HEAD") == 0)
        return answer(connection, MHD_HTTP_OK, "text/event-stream", "");

    league_address caller = address_without_port(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    /* The library closes its own descriptor, so a listener holds none of the pages' places. */
    if (streams_admit(streams, fd, &caller, *id ? strtoll(id, NULL, 10) : STREAMS_FROM_NOW))
        return MHD_NO;
    return refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                  "{\"error\":\"Too many are listening. Try again shortly.\"}\n");
}
