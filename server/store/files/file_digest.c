#include "server/store/files/file_digest.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define LABEL "Chicane BLAKE2b"

typedef struct {
    char label[sizeof LABEL];
    uint8_t digest[crypto_generichash_BYTES];
} ending;

/* The ending that belongs after the file's first `byte_count` bytes. */
static bool work_out(FILE *file, off_t byte_count, ending *out)
{
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, sizeof out->digest);
    uint8_t block[1 << 16];
    if (fseeko(file, 0, SEEK_SET) != 0)
        return false;
    for (size_t size; byte_count > 0; byte_count -= (off_t)size) {
        size = (size_t)MIN(byte_count, (off_t)sizeof block);
        if (fread(block, size, 1, file) != 1)
            return false;
        crypto_generichash_update(&hash, block, size);
    }
    memcpy(out->label, LABEL, sizeof LABEL);
    return crypto_generichash_final(&hash, out->digest, sizeof out->digest) == 0;
}

bool file_digest_append(const char *path)
{
    FILE *file = fopen(path, "r+e");
    if (!file)
        return false;
    ending made;
    bool written = fseeko(file, 0, SEEK_END) == 0 && work_out(file, ftello(file), &made) &&
                   fseeko(file, 0, SEEK_END) == 0 && fwrite(&made, sizeof made, 1, file) == 1;
    return fclose(file) == 0 && written;
}

file_digest_state file_digest_check(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FILE_DIGEST_ABSENT;
    ending found, wanted;
    file_digest_state state = FILE_DIGEST_ABSENT;
    if (fseeko(file, -(off_t)sizeof found, SEEK_END) == 0 &&
        fread(&found, sizeof found, 1, file) == 1 && memcmp(found.label, LABEL, sizeof LABEL) == 0)
        state = work_out(file, ftello(file) - (off_t)sizeof found, &wanted) &&
                        memcmp(&found, &wanted, sizeof found) == 0
                    ? FILE_DIGEST_RIGHT
                    : FILE_DIGEST_WRONG;
    fclose(file);
    return state;
}
