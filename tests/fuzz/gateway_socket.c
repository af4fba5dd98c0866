/* The headers of an upgrade, one to a line, and then all of the same bytes as WebSocket frames. */
#include <string.h>

#include "common/wire/wire.h"
#include "server/gateway/upgrade.h"
#include "server/gateway/websocket.h"
#include "tests/support/require.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void upgrade(char *lines)
{
    upgrade_request request = {"websocket", "13", .forwarded_for = strsep(&lines, "\n")};
    request.key = lines ? strsep(&lines, "\n") : "AAECAwQFBgcICQoLDA0ODw==";
    request.origin = strsep(&lines, "\n");
    request.host = strsep(&lines, "\n");
    address_from_text(&request.caller, "10.0.0.1");
    settings_proxies trusted = {0};
    upgrade_answer answer = upgrade_judge(&request, &trusted);
    require(answer.complaint ||
                memcmp(&answer.visitor, &request.caller, sizeof request.caller) == 0,
            "a stranger's header is never believed");
    trusted.count = address_range_from_text(&trusted.items[0], "10.0.0.0/8");
    answer = upgrade_judge(&request, &trusted);
    require(answer.complaint || strlen(answer.accept) == UPGRADE_ACCEPT_SIZE - 1, "a whole answer");
}

static bool allow_frame(void *frames_left)
{
    return (*(int *)frames_left)-- > 0;
}

static websocket *echoing;

static void echo(void *context, websocket_kind kind, const uint8_t *data, size_t bytes)
{
    (void)context;
    require(bytes > 0 && bytes <= WIRE_DATAGRAM_BYTES, "a message is one datagram");
    websocket_send(echoing, kind, data, bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *lines = strndup((const char *)data, size);
    upgrade(lines);
    free(lines);

    int frames_left = 200;
    echoing = websocket_create((websocket_hooks){&frames_left, allow_frame, echo});
    size_t step = 1 + size % 97, unwritten_bytes;
    for (size_t at = 0; at < size; at += step) {
        if (!websocket_receive(echoing, data + at, at + step < size ? step : size - at))
            break;
        websocket_unwritten(echoing, &unwritten_bytes);
        websocket_wrote(echoing, unwritten_bytes / 8);
    }
    websocket_destroy(echoing);
    return 0;
}
