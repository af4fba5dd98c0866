/* Names the formats that people try and that are not read. */
#include "server/import/formats/formats.h"
#include "server/import/formats/word.h"

#include "common/race/recording.h"
#include "common/track/course_file.h"

#include <string.h>

#define SNIFFED_BYTES 512
#define ANYWHERE (-1)
#define SIGN(at, bytes, what)                                                                      \
    {                                                                                              \
        at, sizeof(bytes) - 1, bytes, what                                                         \
    }

typedef struct {
    const char *words, *what;
} naming;

static const struct {
    int at;
    size_t length;
    const char *bytes, *what;
} signs[] = {
    SIGN(0, COURSE_FILE_MAGIC, "a course file, which is for the game"),
    SIGN(0, RECORDING_MAGIC, "a lap or race file"),
    SIGN(8, ".FIT", "a Garmin FIT file"),
    SIGN(0, "\0\0\x27\x0A", "an Esri shapefile"),
    SIGN(6, "OSMHeader", "OpenStreetMap PBF"),
    SIGN(0, "SQLite format 3", "an SQLite database or a GeoPackage"),
    SIGN(0, "\x1F\x8B", "a gzip archive"),
    SIGN(4, "1AY&SY", "a bzip2 archive"),
    SIGN(0, "\3757zXZ", "an xz archive"),
    SIGN(0, "\x28\xB5\x2F\xFD", "a Zstandard archive"),
    SIGN(0, "7z\xBC\xAF", "a 7-Zip archive"),
    SIGN(0, "Rar!\x1A", "a RAR archive"),
    SIGN(257, "ustar\0", "a tar archive"),
    SIGN(0, "\xD0\xCF\x11\xE0", "an Excel or other Office file"),
    SIGN(0, "%PDF-", "a PDF"),
    SIGN(0, "{\\rtf", "an RTF document"),
    SIGN(0, "\x89PNG", "a PNG picture"),
    SIGN(0, "\xFF\xD8\xFF", "a JPEG picture"),
    SIGN(0, "GIF8", "a GIF picture"),
    SIGN(4, "ftyp", "an MP4 video"),
    SIGN(0, "PAR1", "a Parquet table"),
    SIGN(0, "\x93NUMPY", "a NumPy array"),
    SIGN(0, "MATLAB 5", "a MATLAB file"),
    SIGN(0, "AC10", "an AutoCAD DWG drawing"),
    SIGN(0, "<hCNF", "an AiM XRK log"),
    SIGN(0, "version https://git-lfs", "a Git LFS pointer to the real file"),
    SIGN(0, "LINESTRING", "well-known text (WKT)"),
    SIGN(0, "MULTILINESTRING", "well-known text (WKT)"),
    SIGN(0, "POLYGON", "well-known text (WKT)"),
    SIGN(ANYWHERE, "0\nSECTION\n", "a DXF drawing"),
    SIGN(ANYWHERE, "0\r\nSECTION\r\n", "a DXF drawing"),
    SIGN(ANYWHERE, "$GPGGA,", "an NMEA log"),
    SIGN(ANYWHERE, "$GPRMC,", "an NMEA log"),
    SIGN(ANYWHERE, "$GNGGA,", "an NMEA log"),
    SIGN(ANYWHERE, "$GNRMC,", "an NMEA log"),
    SIGN(ANYWHERE, "\nHFDTE", "an IGC flight log"),
    SIGN(ANYWHERE, "<!DOCTYPE html", "a web page (HTML)"),
    SIGN(ANYWHERE, "<!doctype html", "a web page (HTML)"),
};

const char *foreign_by_content(const char *data, size_t bytes)
{
    const size_t head_bytes = bytes < SNIFFED_BYTES ? bytes : SNIFFED_BYTES;
    for (size_t index = 0; index < sizeof signs / sizeof *signs; index++) {
        const size_t at = (size_t)signs[index].at, length = signs[index].length;
        if (signs[index].at == ANYWHERE
                ? memmem(data, head_bytes, signs[index].bytes, length) != NULL
                : at + length <= bytes && memcmp(data + at, signs[index].bytes, length) == 0)
            return signs[index].what;
    }
    return NULL;
}

static const char *look_up(const naming *names, const char *text)
{
    const word name = word_of(text);
    while (names->words && !word_is(&name, names->words))
        names++;
    return names->what;
}

const char *foreign_by_extension(const char *path)
{
    static const naming names[] = {{" ld ", "a MoTeC log"},
                                   {" xrk xrz drk ", "an AiM log"},
                                   {" rcz ", "a RaceChrono session"},
                                   {" vbb ", "a binary VBOX log"},
                                   {" ibt ", "an iRacing log"},
                                   {" ai kn5 ", "an Assetto Corsa file"},
                                   {" xlsx ", "an Excel workbook"},
                                   {" ods ", "an OpenDocument spreadsheet"},
                                   {" shp shx dbf ", "part of an Esri shapefile"},
                                   {0}};
    const char *dot = strrchr(path, '.');
    return dot ? look_up(names, dot) : NULL;
}

const char *foreign_by_xml_root(const char *element)
{
    static const naming names[] = {{" trainingcenterdatabase ", "a Garmin TCX file"},
                                   {" svg ", "an SVG drawing"},
                                   {" html ", "a web page (HTML)"},
                                   {" opendrive ", "an OpenDRIVE road network"},
                                   {" featurecollection ", "GML"},
                                   {" landxml ", "LandXML"},
                                   {" osmchange ", "an OpenStreetMap change file"},
                                   {" laptimerdb ", "a Harry's LapTimer database"},
                                   {" workbook ", "an Excel workbook"},
                                   {" params ", "a TORCS track"},
                                   {0}};
    return look_up(names, element);
}

bool foreign_refuse(const complaint *to, const char *what)
{
    return complain(to, 0, "this is %s; a track must be " FORMATS_READ, what);
}
