#include "server/gateway/sctp.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "server/gateway/big_endian.h"

enum {
    PORTS = 5000 << 16 | 5000,
    BINARY_MESSAGE = 53, /* Its payload protocol identifier, from RFC 8831. */
    /* With the headers of DTLS, UDP and IPv6, this is within the 1,280 of any path. */
    PACKET_BYTES = 1192,
    WINDOW_BYTES = 65536, /* It never fills, since each message is passed on as it comes. */
    /* An acknowledgement waits this long for a message to go with. The RFC advises 200 ms. */
    ACK_TENDS = 4,
    /* Nothing is sent to a browser that has been silent this long. If the path has failed only
     * one way, that is how the page finds out. */
    SILENT_TENDS = 10
};

enum { TAG_AT = 4, CHECKSUM_AT = 8, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 4 };
/* The fixed fields at the start of each chunk's value. */
enum { DATA_BYTES = 12, INIT_BYTES = 16, SACK_BYTES = 12, GAP_BYTES = 4, FORWARD_TSN_BYTES = 4 };

typedef enum {
    DATA = 0,
    INIT = 1,
    INIT_ACK = 2,
    SACK = 3,
    HEARTBEAT = 4,
    HEARTBEAT_ACK = 5,
    ABORT = 6,
    SHUTDOWN = 7,
    COOKIE_ECHO = 10,
    COOKIE_ACK = 11,
    FORWARD_TSN = 192
} chunk_type;

enum { LAST_FRAGMENT = 1, FIRST_FRAGMENT = 2, UNORDERED = 4 };
enum { STATE_COOKIE = 7, SUPPORTED_EXTENSIONS = 0x8008, FORWARD_TSN_SUPPORTED = 0xC000 };

typedef struct {
    uint8_t type, flags;
    const uint8_t *value;
    size_t bytes;
} chunk;

typedef struct {
    size_t bytes;
    uint8_t data[PACKET_BYTES];
} outgoing;

static size_t padded(size_t bytes)
{
    return (bytes + 3) & ~(size_t)3;
}

/* ---- Writing ---- */

static uint32_t crc32c(const uint8_t *data, size_t bytes)
{
    static _Thread_local uint32_t table[256];
    for (uint32_t byte = table[255] ? 256 : 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0x82F63B78 : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < bytes; i++)
        crc = crc >> 8 ^ table[(uint8_t)(crc ^ data[i])];
    return ~crc;
}

static void put_word(outgoing *out, uint32_t word)
{
    put_32(out->data + out->bytes, word);
    out->bytes += sizeof word;
}

static void put_bytes(outgoing *out, const uint8_t *data, size_t bytes)
{
    memcpy(out->data + out->bytes, data, bytes);
    memset(out->data + out->bytes + bytes, 0, padded(bytes) - bytes);
    out->bytes += padded(bytes);
}

static void begin_chunk(outgoing *out, chunk_type type, uint32_t flags, size_t value_bytes)
{
    put_word(out,
             (uint32_t)type << 24 | flags << 16 | (uint32_t)(CHUNK_HEADER_BYTES + value_bytes));
}

static void begin_packet(const sctp_callee *self, outgoing *out)
{
    out->bytes = 0;
    put_word(out, PORTS);
    put_word(out, self->peer_tag);
    put_word(out, 0);
}

static void send_packet(const sctp_callee *self, outgoing *out)
{
    uint32_t checksum = htole32(crc32c(out->data, out->bytes));
    memcpy(out->data + CHECKSUM_AT, &checksum, sizeof checksum);
    self->hooks.transmit(self->hooks.context, out->data, out->bytes);
}

/* What was lost is acknowledged with the rest, since the browser would not repeat it either. */
static void put_owed_chunks(sctp_callee *self, outgoing *out)
{
    if (self->owes_ack) {
        begin_chunk(out, SACK, 0, SACK_BYTES);
        put_word(out, self->received_tsn);
        put_word(out, WINDOW_BYTES);
        put_word(out, 0); /* No gaps, and no duplicates. */
    }
    if (self->owes_skip) {
        begin_chunk(out, FORWARD_TSN, 0, FORWARD_TSN_BYTES);
        put_word(out, self->skip_tsn);
    }
    self->owes_ack = self->owes_skip = false;
    self->tends_unacked = 0;
}

void sctp_callee_send(sctp_callee *self, const uint8_t *message, size_t bytes)
{
    if (!self->is_open || self->tends_unheard == SILENT_TENDS)
        return;
    for (size_t done = 0, part_bytes; done < bytes; done += part_bytes) {
        outgoing out;
        begin_packet(self, &out);
        put_owed_chunks(self, &out);
        part_bytes = MIN(bytes - done, PACKET_BYTES - out.bytes - CHUNK_HEADER_BYTES - DATA_BYTES);
        uint32_t flags = UNORDERED | (done == 0 ? FIRST_FRAGMENT : 0) |
                         (done + part_bytes == bytes ? LAST_FRAGMENT : 0);
        begin_chunk(&out, DATA, flags, DATA_BYTES + part_bytes);
        put_word(&out, ++self->sent_tsn);
        put_word(&out, 0); /* The stream, and a place in it that only ordered messages have. */
        put_word(&out, BINARY_MESSAGE);
        put_bytes(&out, message + done, part_bytes);
        send_packet(self, &out);
    }
}

void sctp_callee_tend(sctp_callee *self)
{
    self->tends_unheard += self->tends_unheard < SILENT_TENDS;
    if (!self->owes_ack || ++self->tends_unacked < ACK_TENDS)
        return;
    outgoing out;
    begin_packet(self, &out);
    put_owed_chunks(self, &out);
    send_packet(self, &out);
}

static void answer(const sctp_callee *self, chunk_type type, const uint8_t *value, size_t bytes)
{
    outgoing out;
    begin_packet(self, &out);
    begin_chunk(&out, type, 0, bytes);
    put_bytes(&out, value, bytes);
    send_packet(self, &out);
}

/* ---- Reading. Each returns false if the chunk ends the association. ---- */

/* A repeated call gets the same answer. DTLS has proved the caller, so the cookie holds nothing. */
static bool read_init(sctp_callee *self, const chunk *init)
{
    uint32_t tag = init->bytes >= INIT_BYTES ? get_32(init->value) : 0;
    if (tag == 0 || (self->is_open && tag != self->peer_tag))
        return false;
    if (self->is_open)
        return true;
    self->peer_tag = tag;
    self->received_tsn = get_32(init->value + 12) - 1;
    /* A parameter starts with its type and its length. */
    const uint32_t words[] = {self->own_tag,
                              WINDOW_BYTES,
                              1 << 16 | 1, /* Streams each way. */
                              self->sent_tsn + 1,
                              (uint32_t)FORWARD_TSN_SUPPORTED << 16 | 4,
                              (uint32_t)SUPPORTED_EXTENSIONS << 16 | 5,
                              (uint32_t)FORWARD_TSN << 24,
                              STATE_COOKIE << 16 | 8,
                              self->own_tag};
    outgoing out;
    begin_packet(self, &out);
    begin_chunk(&out, INIT_ACK, 0, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        put_word(&out, words[i]);
    send_packet(self, &out);
    return true;
}

static void note_received(sctp_callee *self, uint32_t tsn)
{
    if (wire_after(tsn, self->received_tsn) > 0)
        self->received_tsn = tsn;
    self->owes_ack = true;
}

/* A message whose fragments come out of order counts as lost. */
static bool read_data(sctp_callee *self, const chunk *data)
{
    if (data->bytes <= DATA_BYTES)
        return false;
    uint32_t tsn = get_32(data->value);
    note_received(self, tsn);
    if (data->flags & FIRST_FRAGMENT)
        self->fragments_bytes = 0;
    else if (self->fragments_bytes == 0 || tsn != self->fragment_tsn + 1)
        return true;
    size_t bytes = data->bytes - DATA_BYTES;
    if (bytes > sizeof self->fragments - self->fragments_bytes)
        return false;
    memcpy(self->fragments + self->fragments_bytes, data->value + DATA_BYTES, bytes);
    self->fragments_bytes += bytes;
    self->fragment_tsn = tsn;
    if (data->flags & LAST_FRAGMENT) {
        self->hooks.deliver(self->hooks.context, self->fragments, self->fragments_bytes);
        self->fragments_bytes = 0;
    }
    return true;
}

/* The browser reports a gap until it is told to skip it, so a lost order is given again. */
static bool read_sack(sctp_callee *self, const chunk *sack)
{
    if (sack->bytes < SACK_BYTES)
        return false;
    size_t gaps_end = SACK_BYTES + GAP_BYTES * (size_t)get_16(sack->value + 8);
    if (gaps_end > sack->bytes)
        return false;
    self->owes_skip = gaps_end > SACK_BYTES;
    if (self->owes_skip)
        self->skip_tsn = get_32(sack->value) + get_16(sack->value + gaps_end - 2);
    return true;
}

static bool read_chunk(sctp_callee *self, const chunk *one)
{
    if (one->type == COOKIE_ECHO) {
        self->is_open = true;
        answer(self, COOKIE_ACK, one->value, 0);
    }
    if (!self->is_open)
        return one->type != ABORT;
    switch (one->type) {
    case DATA:
        return read_data(self, one);
    case SACK:
        return read_sack(self, one);
    case FORWARD_TSN:
        if (one->bytes >= FORWARD_TSN_BYTES)
            note_received(self, get_32(one->value));
        return true;
    case HEARTBEAT:
        if (one->bytes <= PACKET_BYTES - HEADER_BYTES - CHUNK_HEADER_BYTES)
            answer(self, HEARTBEAT_ACK, one->value, one->bytes);
        return true;
    default:
        return one->type != ABORT && one->type != SHUTDOWN;
    }
}

bool sctp_callee_receive(sctp_callee *self, const uint8_t *packet, size_t bytes)
{
    self->tends_unheard = 0;
    bool has_answered = false;
    for (size_t at = HEADER_BYTES, length; at + CHUNK_HEADER_BYTES <= bytes; at += padded(length)) {
        length = get_16(packet + at + 2);
        if (length < CHUNK_HEADER_BYTES || length > bytes - at)
            return false;
        chunk one = {packet[at], packet[at + 1], packet + at + CHUNK_HEADER_BYTES,
                     length - CHUNK_HEADER_BYTES};
        if (one.type == INIT)
            return read_init(self, &one);
        if (self->peer_tag == 0 || get_32(packet + TAG_AT) != self->own_tag)
            return true;
        /* One packet may not draw many. */
        bool is_question = one.type == COOKIE_ECHO || one.type == HEARTBEAT;
        if (!(is_question && has_answered) && !read_chunk(self, &one))
            return false;
        has_answered |= is_question;
    }
    return true;
}

void sctp_callee_init(sctp_callee *self, layer_hooks hooks, uint32_t tag)
{
    *self = (sctp_callee){.hooks = hooks, .own_tag = tag, .sent_tsn = tag};
}
