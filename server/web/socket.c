#include "server/web/socket.h"

#include <fcntl.h>
#include <string.h>

#include "server/web/replies.h"

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    upgrade_request *request = context;
    const struct {
        const char *name, **value;
    } wanted[] = {
        {"Upgrade", &request->upgrade},
        {"Sec-WebSocket-Version", &request->version},
        {"Sec-WebSocket-Key", &request->key},
        {"Origin", &request->origin},
        {"Host", &request->host},
        {"X-Forwarded-For", &request->forwarded_for},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        if (strcasecmp(name, wanted[i].name) == 0)
            *wanted[i].value = value;
    return MHD_YES;
}

/* The gateway gets a copy of the descriptor and the library closes its own, so a player does not
 * hold one of the web pages' places. A browser sends nothing until it has been answered. */
static void hand_over(void *context, struct MHD_Connection *connection, void *own,
                      const char *early, size_t early_bytes, MHD_socket fd,
                      struct MHD_UpgradeResponseHandle *upgrade)
{
    (void)connection, (void)own, (void)early;
    socket_arrival *arrival = context;
    arrival->is_handed_over = true;
    int copy = early_bytes == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0)
        gateway_admit(arrival->browsers, copy, &arrival->visitor, arrival->port);
    MHD_upgrade_action(upgrade, MHD_UPGRADE_ACTION_CLOSE);
}

enum MHD_Result socket_upgrade(gateway *browsers, web_site *site, struct MHD_Connection *connection,
                               socket_arrival *arrival)
{
    const struct sockaddr *caller =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    upgrade_request request = {.caller = address_without_port(caller)};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, note_header, &request);
    request.is_page_of_fleet = site_is_of_fleet(site, request.origin);
    upgrade_answer answer = gateway_judge(browsers, &request);
    if (answer.status != MHD_HTTP_SWITCHING_PROTOCOLS)
        return reply_refusal(connection, answer.status, answer.complaint);
    *arrival = (socket_arrival){browsers, answer.visitor,
                                address_port((const socket_address *)caller), false};
    struct MHD_Response *reply = MHD_create_response_for_upgrade(hand_over, arrival);
    if (!reply)
        return MHD_NO;
    MHD_add_response_header(reply, "Upgrade", "websocket");
    MHD_add_response_header(reply, "Sec-WebSocket-Accept", answer.accept);
    return reply_queue(connection, answer.status, reply);
}
