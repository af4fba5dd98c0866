/* KMZ: a ZIP archive whose first KML file is the map. */
#include "server/import/formats/formats.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zip.h>

static bool is_kml(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".kml") == 0 && strncmp(name, "__MACOSX/", 9) != 0;
}

/* Unpacks no more than the size that the archive states, which is checked first. */
static bool read_entry(import_source *source, zip_t *archive, zip_uint64_t index,
                       const complaint *to)
{
    zip_stat_t facts;
    zip_file_t *file =
        zip_stat_index(archive, index, 0, &facts) == 0 ? zip_fopen_index(archive, index, 0) : NULL;
    if (!file)
        return complain(to, 0, "cannot unpack the KMZ: %s", zip_strerror(archive));
    bool read = facts.size <= IMPORT_MAX_FILE_BYTES ||
                complain(to, 0, "its KML unpacks to more than the limit of %d MB",
                         IMPORT_MAX_FILE_BYTES >> 20);
    char *text = line_allocate(read ? (ptrdiff_t)facts.size : 0, 1);
    if (read && (zip_fread(file, text, facts.size) != (zip_int64_t)facts.size ||
                 zip_fread(file, text + facts.size, 1) != 0))
        read = complain(to, 0, "the KMZ is damaged: its KML does not match its size or checksum");
    zip_fclose(file);
    read = read && format_read_xml(source, text, facts.size, NULL, to);
    free(text);
    return read;
}

static bool read_archive(import_source *source, zip_t *archive, const complaint *to)
{
    const char *foreign = foreign_by_extension(source->path);
    const zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive, 0);
    for (zip_uint64_t index = 0; index < count; index++) {
        const char *name = zip_get_name(archive, index, ZIP_FL_ENC_RAW);
        if (name && is_kml(name))
            return read_entry(source, archive, index, to);
        if (name && !foreign)
            foreign = strcmp(name, "xl/workbook.xml") == 0 ? "an Excel workbook"
                                                           : foreign_by_extension(name);
    }
    return foreign_refuse(to, foreign ? foreign : "a ZIP archive with no KML file in it");
}

bool format_read_kmz(import_source *source, const char *data, size_t bytes, const complaint *to)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *memory = zip_source_buffer_create(data, bytes, 0, &error);
    zip_t *archive = memory ? zip_open_from_source(memory, ZIP_RDONLY, &error) : NULL;
    const bool read =
        archive ? read_archive(source, archive, to)
                : complain(to, 0, "a damaged KMZ or ZIP archive: %s", zip_error_strerror(&error));
    if (archive)
        zip_discard(archive);
    else
        zip_source_free(memory);
    zip_error_fini(&error);
    return read;
}
