#include "tests/fuzz/tracks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_format(format_read_csv, data, size);
}
