/* Version 2 is a header, items, and a BLAKE2b digest of both. An item is a name with its NUL, a
 * 32-bit length, and a value less the zeros that end it. Numbers are in the machine's byte order,
 * which the header shows. So the members of a fleet must agree in that. */
#include "server/store/spool/format.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/spool/fields.h"

enum { MAGIC = 0x4c4f5053, FORMAT_VERSION = 2, DIGEST_BYTES = crypto_generichash_BYTES };

/* Where each member of a record's union starts. */
#define BODY_OFFSET offsetof(record, lap)

typedef struct {
    crypto_generichash_state hash;
    FILE *file;
} spool_writer;

static void put(spool_writer *out, const void *bytes, size_t byte_count)
{
    crypto_generichash_update(&out->hash, bytes, byte_count);
    fwrite(bytes, 1, byte_count, out->file);
}

static void put_item(spool_writer *out, const char *name, const void *value, size_t value_bytes)
{
    put(out, name, strlen(name) + 1);
    put(out, &(uint32_t){(uint32_t)value_bytes}, sizeof(uint32_t));
    put(out, value, value_bytes);
}

static void put_fields(spool_writer *out, const spool_field *field, const uint8_t *body)
{
    for (; field->name; field++) {
        size_t size = field->size;
        while (size && !body[field->offset + size - 1])
            size--;
        if (size)
            put_item(out, field->name, body + field->offset, size);
    }
}

static void put_record(spool_writer *out, const record *item, spool_detail detail)
{
    const spool_kind *kind = spool_kinds;
    while (kind->name && kind->kind != item->kind)
        kind++;
    if (!kind->name || (item->kind == RECORD_REPLAY && detail > SPOOL_WHOLE) ||
        (item->kind == RECORD_COMMAND && detail != SPOOL_WITH_COMMANDS))
        return;
    put_item(out, "record", kind->name, strlen(kind->name));
    put_fields(out, kind->fields, (const uint8_t *)item + BODY_OFFSET);
    if (kind->element_fields) {
        for (size_t at = 0; at < item->payload_bytes; at += kind->element_bytes) {
            put_item(out, "element", "", 0);
            put_fields(out, kind->element_fields, (const uint8_t *)item->payload + at);
        }
    } else if (item->payload_bytes && !(item->kind == RECORD_LAP && detail == SPOOL_TIMES_ONLY)) {
        put_item(out, "payload", item->payload, item->payload_bytes);
    }
}

void spool_encode(FILE *file, const record_queue *records, spool_detail detail)
{
    spool_writer out = {.file = file};
    crypto_generichash_init(&out.hash, NULL, 0, DIGEST_BYTES);
    put(&out, (const uint32_t[]){MAGIC, FORMAT_VERSION}, 2 * sizeof(uint32_t));
    for (const queue_node *node = records->first; node; node = node->next)
        put_record(&out, &node->item, detail);
    uint8_t digest[DIGEST_BYTES];
    crypto_generichash_final(&out.hash, digest, sizeof digest);
    fwrite(digest, sizeof digest, 1, file);
}

struct spool_reader {
    record_queue *records;
    const spool_kind *kind; /* Of `item`; NULL before the first. */
    record item;
    uint8_t *elements;
};

static bool end_record(spool_reader *reader)
{
    return !reader->kind || queue_add(reader->records, &reader->item) == QUEUE_WHOLE;
}

static bool start_record(spool_reader *reader, const char *name, size_t name_bytes)
{
    const spool_kind *kind = spool_kinds;
    while (kind->name &&
           (strlen(kind->name) != name_bytes || memcmp(kind->name, name, name_bytes) != 0))
        kind++;
    if (!kind->name || !end_record(reader))
        return false;
    reader->kind = kind;
    memset(&reader->item, 0, sizeof reader->item);
    reader->item.kind = kind->kind;
    return true;
}

static bool start_element(spool_reader *reader)
{
    size_t used = reader->item.payload_bytes, size = reader->kind->element_bytes;
    uint8_t *grown = realloc(reader->elements, used + size);
    if (!grown)
        return false;
    memset(grown + used, 0, size);
    reader->item.payload = reader->elements = grown;
    reader->item.payload_bytes += size;
    return true;
}

/* A field that records no longer have is passed over. */
static bool set_field(const spool_field *field, uint8_t *body, const char *name, const void *value,
                      size_t value_bytes)
{
    while (field->name && strcmp(field->name, name) != 0)
        field++;
    if (field->name && value_bytes <= field->size)
        memcpy(body + field->offset, value, value_bytes);
    return !field->name || value_bytes <= field->size;
}

bool spool_take_item(spool_reader *reader, const char *name, const void *value, size_t value_bytes)
{
    const spool_kind *kind = reader->kind;
    record *item = &reader->item;
    if (strcmp(name, "record") == 0)
        return start_record(reader, value, value_bytes);
    if (!kind)
        return false;
    if (kind->element_fields && strcmp(name, "element") == 0)
        return start_element(reader);
    if (kind->element_fields && reader->elements && item->payload_bytes)
        return set_field(kind->element_fields,
                         reader->elements + item->payload_bytes - kind->element_bytes, name, value,
                         value_bytes);
    if (kind->element_fields || strcmp(name, "payload") != 0)
        return set_field(kind->fields, (uint8_t *)item + BODY_OFFSET, name, value, value_bytes);
    item->payload = value;
    item->payload_bytes = value_bytes;
    return true;
}

static bool read_items(spool_reader *reader, const uint8_t *at, const uint8_t *end)
{
    while (at < end) {
        const char *name = (const char *)at;
        size_t name_size = strnlen(name, (size_t)(end - at)) + 1;
        uint32_t value_bytes;
        if ((size_t)(end - at) < name_size + sizeof value_bytes)
            return false;
        memcpy(&value_bytes, at + name_size, sizeof value_bytes);
        at += name_size + sizeof value_bytes;
        if ((size_t)(end - at) < value_bytes || !spool_take_item(reader, name, at, value_bytes))
            return false;
        at += value_bytes;
    }
    return true;
}

static bool ends_with_its_digest(const uint8_t *bytes, size_t byte_count)
{
    uint8_t digest[DIGEST_BYTES];
    if (byte_count < sizeof digest)
        return false;
    crypto_generichash(digest, sizeof digest, bytes, byte_count - sizeof digest, NULL, 0);
    return memcmp(digest, bytes + byte_count - sizeof digest, sizeof digest) == 0;
}

const char *spool_decode(const uint8_t *bytes, size_t byte_count, record_queue *records)
{
    uint32_t header[2];
    if (byte_count < sizeof header)
        return "is damaged";
    memcpy(header, bytes, sizeof header);
    if (header[0] != MAGIC)
        return "is damaged, or from another kind of machine";
    if (header[1] > FORMAT_VERSION)
        return "is from a newer Chicane";
    spool_reader reader = {.records = records};
    const uint8_t *body = bytes + sizeof header;
    bool read = header[1] == 1 ? spool_read_version_1(&reader, body, byte_count - sizeof header)
                               : ends_with_its_digest(bytes, byte_count) &&
                                     read_items(&reader, body, bytes + byte_count - DIGEST_BYTES);
    read = read && end_record(&reader);
    free(reader.elements);
    return read ? NULL : "is damaged";
}
