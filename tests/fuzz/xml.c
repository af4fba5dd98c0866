/* GPX, KML and OSM, which their first element tells apart. */
#include "tests/fuzz/tracks.h"

static bool read_as_declared(import_source *source, const char *text, size_t bytes,
                             const complaint *to)
{
    return format_read_xml(source, text, bytes, NULL, to);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_format(read_as_declared, data, size);
}
