#include "common/secure/query.h"

#include "common/wire/arena.h"

#include <string.h>

size_t query_write(const uint8_t token[DATAGRAM_TOKEN_BYTES], uint8_t datagram[WIRE_DATAGRAM_BYTES])
{
    memset(datagram, 0, WIRE_DATAGRAM_BYTES);
    datagram[0] = DATAGRAM_QUERY;
    memcpy(datagram + 1, token, DATAGRAM_TOKEN_BYTES);
    return WIRE_DATAGRAM_BYTES;
}

static char *or_empty(char *text)
{
    return text ? text : (char *)protobuf_c_empty_string;
}

const Chicane__ServerInfo *query_read(const uint8_t token[DATAGRAM_TOKEN_BYTES],
                                      const uint8_t *datagram, size_t datagram_bytes, void *memory,
                                      size_t memory_bytes)
{
    if (datagram_bytes < sizeof(datagram_query) || datagram[0] != DATAGRAM_INFO ||
        memcmp(datagram + 1, token, DATAGRAM_TOKEN_BYTES) != 0)
        return NULL;
    arena pool;
    Chicane__ServerInfo *info = chicane__server_info__unpack(
        arena_start(&pool, memory, memory_bytes), datagram_bytes - sizeof(datagram_query),
        datagram + sizeof(datagram_query));
    if (!info || info->key.len != IDENTITY_KEY_BYTES)
        return NULL;
    info->name = or_empty(info->name);
    for (size_t i = 0; i < info->n_rooms; i++) {
        Chicane__ServerInfo__Room *room = info->rooms[i];
        room->name = or_empty(room->name);
        room->track = or_empty(room->track);
        room->session = or_empty(room->session);
    }
    return info;
}
