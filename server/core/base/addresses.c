#include "server/core/base/addresses.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IPV4_AT 12

static const uint8_t ipv4_prefix[IPV4_AT] = {[10] = 0xFF, 0xFF};

bool address_is_ipv4(const league_address *address)
{
    return memcmp(address->bytes, ipv4_prefix, IPV4_AT) == 0;
}

bool address_is_loopback(const league_address *address)
{
    static const league_address ipv6 = {{[15] = 1}};
    return address_is_ipv4(address) ? address->bytes[IPV4_AT] == 127
                                    : memcmp(address, &ipv6, sizeof ipv6) == 0;
}

size_t address_shared_bytes(const league_address *address)
{
    return address_is_ipv4(address) ? sizeof *address : sizeof *address / 2;
}

void address_text(const league_address *address, char text[ADDRESS_TEXT_SIZE])
{
    bool ipv4 = address_is_ipv4(address);
    inet_ntop(ipv4 ? AF_INET : AF_INET6, address->bytes + (ipv4 ? IPV4_AT : 0), text,
              INET6_ADDRSTRLEN);
}

league_address address_masked(league_address address, unsigned bits)
{
    for (unsigned bit = bits; bit < 128; bit++)
        address.bytes[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return address;
}

bool address_from_text(league_address *address, const char *text)
{
    memcpy(address->bytes, ipv4_prefix, IPV4_AT);
    return inet_pton(AF_INET, text, address->bytes + IPV4_AT) == 1 ||
           inet_pton(AF_INET6, text, address->bytes) == 1;
}

/* Digits and nothing else. */
static bool read_number(const char *text, unsigned long most, unsigned long *number)
{
    size_t digits = strspn(text, "0123456789");
    *number = strtoul(text, NULL, 10);
    return digits > 0 && text[digits] == '\0' && *number <= most;
}

bool address_range_from_text(address_range *range, const char *text)
{
    char host[ADDRESS_TEXT_SIZE];
    size_t host_length = strcspn(text, "/");
    snprintf(host, sizeof host, "%.*s", (int)host_length, text);
    unsigned long most_bits = strchr(host, ':') ? 128 : 32, bits = most_bits;
    if (!address_from_text(&range->first, host) ||
        (text[host_length] && (!read_number(text + host_length + 1, most_bits, &bits) || !bits)))
        return false;
    range->bits = (unsigned)(128 - most_bits + bits);
    range->first = address_masked(range->first, range->bits);
    return true;
}

bool address_range_covers(const address_range *range, const league_address *address)
{
    unsigned whole = range->bits / 8, rest = range->bits % 8;
    return memcmp(range->first.bytes, address->bytes, whole) == 0 &&
           (rest == 0 || (range->first.bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0);
}

bool address_is_private(const league_address *address)
{
    static const char *const ranges[] = {"10.0.0.0/8",    "100.64.0.0/10",  "169.254.0.0/16",
                                         "172.16.0.0/12", "192.168.0.0/16", "fc00::/7",
                                         "fe80::/10"};
    address_range range;
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (address_range_from_text(&range, ranges[i]) && address_range_covers(&range, address))
            return true;
    return address_is_loopback(address);
}
