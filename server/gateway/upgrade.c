#include "server/gateway/upgrade.h"

#include <openssl/sha.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/core/base/origin.h"

/* From RFC 6455. */
#define KEY_SUFFIX "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define BLANKS " \t"

enum { GRANTED = 101, BAD = 400, FORBIDDEN = 403, UPGRADE_REQUIRED = 426 };
enum { KEY_CHARACTERS = 24 };

static bool is_trusted(const settings_proxies *trusted, const league_address *address)
{
    for (size_t i = 0; i < trusted->count; i++)
        if (address_range_covers(&trusted->items[i], address))
            return true;
    return false;
}

/* Each proxy appends the address that it was called from. So the list is read from its end, and
 * believed only as far as a trusted proxy wrote it. */
static bool find_visitor(const upgrade_request *request, const settings_proxies *trusted,
                         league_address *visitor)
{
    *visitor = request->caller;
    const char *list = request->forwarded_for;
    for (size_t left = list ? strlen(list) : 0; left > 0 && is_trusted(trusted, visitor);) {
        const char *comma = memrchr(list, ',', left), *item = comma ? comma + 1 : list;
        item += strspn(item, BLANKS);
        char text[ADDRESS_TEXT_SIZE];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(item, "," BLANKS), item);
        host_and_port written;
        if (!address_split(text, &written) || !address_from_text(visitor, written.host))
            return false;
        left = comma ? (size_t)(comma - list) : 0;
    }
    return true;
}

/* Otherwise any site could have its visitors' browsers call a server, even one behind their
 * firewall. Ports are not compared, since proxies often leave them out of Host. */
static bool is_own_page(const upgrade_request *request)
{
    return !request->origin || request->is_page_of_fleet ||
           origin_compare(request->origin, request->host) != ORIGIN_OTHER_HOST;
}

static upgrade_answer refusal(unsigned status, const char *complaint)
{
    return (upgrade_answer){.status = status, .complaint = complaint};
}

upgrade_answer upgrade_judge(const upgrade_request *request, const settings_proxies *trusted)
{
    upgrade_answer answer = {.status = GRANTED};
    if (!request->upgrade || strcasecmp(request->upgrade, "websocket") != 0)
        return refusal(UPGRADE_REQUIRED, "This needs a WebSocket. A proxy must pass on the "
                                         "Upgrade header, as the manual's nginx block does.\n");
    if (!request->version || strcmp(request->version, "13") != 0)
        return refusal(UPGRADE_REQUIRED, "Only version 13 of WebSocket is spoken here.\n");
    if (!request->key || strlen(request->key) != KEY_CHARACTERS)
        return refusal(BAD, "Sec-WebSocket-Key must be 16 bytes in base 64.\n");
    if (!is_own_page(request))
        return refusal(FORBIDDEN, "Only this site's pages may connect. A proxy must pass on the "
                                  "Host header, as the manual's nginx block does.\n");
    if (!find_visitor(request, trusted, &answer.visitor))
        return refusal(BAD, "The proxy's X-Forwarded-For does not end in an address.\n");

    answer.is_forwarding_ignored = request->forwarded_for && !is_trusted(trusted, &request->caller);

    char text[KEY_CHARACTERS + sizeof KEY_SUFFIX];
    uint8_t digest[SHA_DIGEST_LENGTH] = {0};
    snprintf(text, sizeof text, "%.*s" KEY_SUFFIX, KEY_CHARACTERS, request->key);
    SHA1((const uint8_t *)text, strlen(text), digest);
    sodium_bin2base64(answer.accept, sizeof answer.accept, digest, sizeof digest,
                      sodium_base64_VARIANT_ORIGINAL);
    return answer;
}
