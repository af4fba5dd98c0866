/* Fits the shipped tracks' files and prints common/track/shipped.c: see `make shipped-tracks`. */
#include "server/import/import.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTES_A_LINE 16

static bool print_course(const char *path, import_track *track)
{
    char why[512];
    import_source *source = import_read_file(path, NULL, why, sizeof why);
    bool fitted = source && import_fit(source, track, why, sizeof why);
    import_source_free(source);
    if (!fitted) {
        fprintf(stderr, "embed-tracks: %s\n", why);
        return false;
    }
    printf("static const uint8_t %s[] = {", track->name);
    for (size_t index = 0; index < track->wire_bytes; index++)
        printf("%s0x%02x,", index % BYTES_A_LINE ? " " : "\n    ", track->wire[index]);
    puts("\n};\n");
    return true;
}

int main(int argc, char **argv)
{
    import_track *tracks = calloc((size_t)argc, sizeof *tracks);
    bool printed = tracks != NULL;
    puts("/* Generated from deploy/tracks by `make shipped-tracks`. */\n"
         "#include \"common/track/shipped.h\"\n\n/* clang-format off */");
    for (int file = 1; file < argc && printed; file++)
        printed = print_course(argv[file], &tracks[file]);
    puts("const shipped_course shipped_courses[SHIPPED_COURSES] = {");
    for (int file = 1; file < argc && printed; file++) {
        const char *name = tracks[file].name;
        printf("    {\"%s\", %s, sizeof %s},\n", name, name, name);
    }
    puts("};\n/* clang-format on */");
    free(tracks);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}
