#include "server/core/base/addresses.h"

#include <arpa/inet.h>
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
