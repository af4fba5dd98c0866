/* A client's IP address, without its port. */
#ifndef SERVER_CORE_BASE_ADDRESSES_H
#define SERVER_CORE_BASE_ADDRESSES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ADDRESS_TEXT_SIZE 80 /* With brackets, a scope and a port too. */
#define ADDRESS_IPV4_MAPPED_BITS 96

/* IPv4 addresses are mapped, as ::ffff:a.b.c.d. */
typedef struct {
    uint8_t bytes[16];
} league_address;

typedef struct {
    league_address first;
    unsigned bits; /* Of the mapped address, so an IPv4 /24 has 120. */
} address_range;

bool address_is_ipv4(const league_address *address);
bool address_is_loopback(const league_address *address);
/* Loopback, link-local, or in a range that is not routed on the internet. */
bool address_is_private(const league_address *address);
/* How many of its bytes name one subscriber: an IPv4 address, or an IPv6 /64. */
size_t address_shared_bytes(const league_address *address);
void address_text(const league_address *address, char text[ADDRESS_TEXT_SIZE]);
/* Digits only: it looks no name up. */
bool address_from_text(league_address *address, const char *text);
/* With all but its first `bits` cleared. */
league_address address_masked(league_address address, unsigned bits);
/* ADDRESS/BITS, or an address by itself. */
bool address_range_from_text(address_range *range, const char *text);
bool address_range_covers(const address_range *range, const league_address *address);

#endif
