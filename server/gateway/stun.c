#include "server/gateway/stun.h"

#include <arpa/inet.h>
#include <openssl/hmac.h>
#include <sodium.h>
#include <string.h>

#include "common/wire/serial.h"
#include "server/core/base/addresses.h"
#include "server/gateway/network_order.h"

enum {
    HEADER_BYTES = 20,
    LENGTH_AT = 2,
    MASK_AT = 4, /* The magic cookie and then the transaction's id, which mask an address. */
    ATTRIBUTE_HEADER_BYTES = 4,
    SIGNATURE_BYTES = 20,

    BINDING_REQUEST = 0x0001,
    BINDING_SUCCESS = 0x0101,
    USERNAME = 0x0006,
    MESSAGE_INTEGRITY = 0x0008,
    XOR_MAPPED_ADDRESS = 0x0020,
    FINGERPRINT = 0x8028,
    FINGERPRINT_MASK = 0x5354554E,
    FAMILY_IPV4 = 1,
    FAMILY_IPV6 = 2
};

static const uint8_t magic_cookie[] = {0x21, 0x12, 0xA4, 0x42};

bool stun_read(const uint8_t *packet, size_t bytes, stun_request *request)
{
    if (bytes < HEADER_BYTES || bytes > STUN_MOST_BYTES || get_16(packet) != BINDING_REQUEST ||
        get_16(packet + LENGTH_AT) != bytes - HEADER_BYTES ||
        memcmp(packet + MASK_AT, magic_cookie, sizeof magic_cookie) != 0)
        return false;
    *request = (stun_request){.packet = packet};
    for (size_t at = HEADER_BYTES; at + ATTRIBUTE_HEADER_BYTES <= bytes;) {
        size_t type = get_16(packet + at), value_bytes = get_16(packet + at + LENGTH_AT);
        const char *value = (const char *)packet + at + ATTRIBUTE_HEADER_BYTES;
        if (value_bytes > bytes - at - ATTRIBUTE_HEADER_BYTES)
            return false;
        if (type == MESSAGE_INTEGRITY) {
            request->signed_bytes = at;
            return request->user && value_bytes == SIGNATURE_BYTES;
        }
        const char *colon = type == USERNAME ? memchr(value, ':', value_bytes) : NULL;
        if (colon) {
            request->user = value;
            request->user_bytes = (size_t)(colon - value);
        }
        at += ATTRIBUTE_HEADER_BYTES + (value_bytes + 3) / 4 * 4;
    }
    return false;
}

/* A signature or checksum covers what is before it, with a length that already counts it. */
static void count_attribute(uint8_t *packet, size_t at, size_t value_bytes)
{
    put_16(packet + LENGTH_AT, at + ATTRIBUTE_HEADER_BYTES + value_bytes - HEADER_BYTES);
}

static bool sign(uint8_t *packet, size_t bytes, const char *password, uint8_t *signature)
{
    count_attribute(packet, bytes, SIGNATURE_BYTES);
    return HMAC(EVP_sha1(), password, (int)strlen(password), packet, bytes, signature, NULL) !=
           NULL;
}

bool stun_is_signed(const stun_request *request, const char *password)
{
    uint8_t copy[STUN_MOST_BYTES], signature[SIGNATURE_BYTES];
    memcpy(copy, request->packet, request->signed_bytes);
    return sign(copy, request->signed_bytes, password, signature) &&
           sodium_memcmp(signature,
                         request->packet + request->signed_bytes + ATTRIBUTE_HEADER_BYTES,
                         sizeof signature) == 0;
}

static size_t add_attribute(uint8_t *packet, size_t at, size_t type, const void *value,
                            size_t value_bytes)
{
    put_16(packet + at, type);
    put_16(packet + at + LENGTH_AT, value_bytes);
    memcpy(packet + at + ATTRIBUTE_HEADER_BYTES, value, value_bytes);
    return at + ATTRIBUTE_HEADER_BYTES + value_bytes;
}

static size_t add_address(uint8_t *packet, size_t at, const server_peer *peer)
{
    bool ipv4 = address_is_ipv4(&peer->address);
    size_t address_bytes = ipv4 ? sizeof(struct in_addr) : sizeof(struct in6_addr);
    const uint8_t *address = peer->address.bytes + sizeof peer->address - address_bytes;
    uint8_t value[4 + sizeof(struct in6_addr)] = {0, ipv4 ? FAMILY_IPV4 : FAMILY_IPV6};
    put_16(value + 2, peer->port ^ get_16(magic_cookie));
    for (size_t i = 0; i < address_bytes; i++)
        value[4 + i] = address[i] ^ packet[MASK_AT + i];
    return add_attribute(packet, at, XOR_MAPPED_ADDRESS, value, 4 + address_bytes);
}

size_t stun_answer(const stun_request *request, const server_peer *from, const char *password,
                   uint8_t answer[STUN_ANSWER_BYTES])
{
    memcpy(answer, request->packet, HEADER_BYTES);
    put_16(answer, BINDING_SUCCESS);
    size_t bytes = add_address(answer, HEADER_BYTES, from);

    uint8_t signature[SIGNATURE_BYTES] = {0};
    sign(answer, bytes, password, signature);
    bytes = add_attribute(answer, bytes, MESSAGE_INTEGRITY, signature, sizeof signature);

    count_attribute(answer, bytes, sizeof(uint32_t));
    uint32_t checksum = htonl(serial_crc(answer, bytes) ^ FINGERPRINT_MASK);
    return add_attribute(answer, bytes, FINGERPRINT, &checksum, sizeof checksum);
}
