#include "common/track/course_file.h"

#include "common/math/bits.h"
#include "common/math/random.h"

#include <string.h>

#define FILE_VERSION 1
#define CHECKSUM_BYTES 4
#define FNV_BASIS 0x811C9DC5U

enum {
    AT_VERSION = COURSE_FILE_MAGIC_BYTES,
    AT_SCENERY,
    AT_NAME,
    AT_COURSE = AT_NAME + COURSE_FILE_NAME_BYTES
};

size_t course_file_write(const course_file *parts, uint8_t *file, size_t room_bytes)
{
    const size_t name_bytes = strlen(parts->name), checked_bytes = AT_COURSE + parts->wire_bytes;
    if (name_bytes >= COURSE_FILE_NAME_BYTES || parts->wire_bytes > COURSE_MAX_WIRE_BYTES ||
        checked_bytes + CHECKSUM_BYTES > room_bytes)
        return 0;
    memset(file, 0, AT_COURSE);
    memcpy(file, COURSE_FILE_MAGIC, sizeof COURSE_FILE_MAGIC);
    file[AT_VERSION] = FILE_VERSION;
    file[AT_SCENERY] = (uint8_t)parts->scenery;
    memcpy(file + AT_NAME, parts->name, name_bytes + 1);
    memcpy(file + AT_COURSE, parts->wire, parts->wire_bytes);
    bit_writer checksum = bits_writer(file + checked_bytes, CHECKSUM_BYTES);
    bits_put(&checksum, random_hash_bytes(FNV_BASIS, file, checked_bytes), 32);
    return checked_bytes + bits_finish(&checksum);
}

bool course_file_read(course_file *parts, const uint8_t *file, size_t file_bytes)
{
    if (file_bytes < AT_COURSE + CHECKSUM_BYTES ||
        memcmp(file, COURSE_FILE_MAGIC, COURSE_FILE_MAGIC_BYTES) != 0 ||
        file[AT_VERSION] != FILE_VERSION || file[AT_COURSE - 1] != '\0')
        return false;
    const size_t checked_bytes = file_bytes - CHECKSUM_BYTES;
    bit_reader checksum = bits_reader(file + checked_bytes, CHECKSUM_BYTES);
    *parts = (course_file){(const char *)file + AT_NAME, scenery_of(file[AT_SCENERY]),
                           file + AT_COURSE, checked_bytes - AT_COURSE};
    course decoded;
    const char *why;
    return bits_get(&checksum, 32) == random_hash_bytes(FNV_BASIS, file, checked_bytes) &&
           course_decode(&decoded, parts->wire, parts->wire_bytes, &why);
}
