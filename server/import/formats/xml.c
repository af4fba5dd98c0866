#include "server/import/formats/xml.h"

#include "server/import/formats/formats.h"

#include <errno.h>
#define XML_DTD /* Declares the limit on expanding entities. */
#include <expat.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_DEPTH 64
#define NAME_BYTES 32
#define BLANKS " \t\r\n"

typedef struct {
    XML_Parser parser;
    drawing map;
    const xml_format *format;
    void *state;
    int depth;
    char names[MAX_DEPTH + 1][NAME_BYTES];
    size_t lines[MAX_DEPTH + 1];
    char *text;
    ptrdiff_t text_bytes, text_capacity;
    bool failed;
} reader;

static const char *local_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool xml_is(const char *name, const char *wanted)
{
    return strcasecmp(name, wanted) == 0;
}

const char *xml_attribute(const xml_element *element, const char *name)
{
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (xml_is(local_name(pair[0]), name))
            return pair[1];
    return "";
}

static bool read_degrees(const xml_element *element, const char *name, double *degrees,
                         const complaint *to)
{
    const char *text = xml_attribute(element, name);
    if (!*text)
        return complain(to, element->line, "a point has no %s", name);
    return number_read(text, strlen(text), degrees, NULL) ||
           complain(to, element->line, "%s=\"%.40s\" is not a number", name, text);
}

bool xml_read_point(const xml_element *element, line_point *point, const complaint *to)
{
    *point = line_blank_point(element->line);
    return read_degrees(element, "lat", &point->at[LINE_Z], to) &&
           read_degrees(element, "lon", &point->at[LINE_X], to);
}

static void stop_unless(reader *self, bool succeeded)
{
    if (!succeeded) {
        self->failed = true;
        XML_StopParser(self->parser, XML_FALSE);
    }
}

static bool choose_format(reader *self, const char *root)
{
    static const xml_format *const formats[] = {&gpx_format, &kml_format, &osm_format, NULL};
    for (const xml_format *const *format = formats; *format; format++)
        if (xml_is(root, (*format)->root))
            self->format = *format;
    if (self->format) {
        self->state = line_allocate(1, self->format->state_bytes);
        return true;
    }
    char what[2 * NAME_BYTES];
    snprintf(what, sizeof what, "XML that begins with <%.32s>", root);
    return foreign_refuse(self->map.to,
                          foreign_by_xml_root(root) ? foreign_by_xml_root(root) : what);
}

static xml_element current_element(const reader *self)
{
    return (xml_element){.name = self->names[self->depth],
                         .parent = self->names[self->depth - 1],
                         .line = self->lines[self->depth]};
}

static bool enter(reader *self, const char *name, const char **attributes)
{
    const size_t line_number = XML_GetCurrentLineNumber(self->parser);
    if (self->depth == MAX_DEPTH)
        return complain(self->map.to, line_number, "nested more than %d deep", MAX_DEPTH);
    if (self->depth == 0 && !choose_format(self, name))
        return false;
    self->depth++;
    *(char *)mempcpy(self->names[self->depth], name, strnlen(name, NAME_BYTES - 1)) = '\0';
    self->lines[self->depth] = line_number;
    self->text_bytes = 0;
    xml_element element = current_element(self);
    element.attributes = attributes;
    return self->format->open(self->state, &self->map, &element);
}

static void open_element(void *context, const char *name, const char **attributes)
{
    stop_unless(context, enter(context, local_name(name), attributes));
}

/* Leaves room for a terminator. */
static void take_text(void *context, const char *text, int bytes)
{
    reader *self = context;
    self->text = line_grow(self->text, self->text_bytes + bytes, &self->text_capacity, 1);
    memcpy(self->text + self->text_bytes, text, (size_t)bytes);
    self->text_bytes += bytes;
}

static void close_element(void *context, const char *name)
{
    (void)name;
    reader *self = context;
    if (self->failed)
        return;
    take_text(self, "", 0);
    while (self->text_bytes > 0 && strchr(BLANKS, self->text[self->text_bytes - 1]))
        self->text_bytes--;
    self->text[self->text_bytes] = '\0';
    xml_element element = current_element(self);
    element.text = self->text + strspn(self->text, BLANKS);
    stop_unless(self, self->format->close(self->state, &self->map, &element));
    self->text_bytes = 0;
    self->depth--;
}

/* The character that some bytes stand for; -1 if none, and -2 if they are only its start. */
static int decode(iconv_t converter, const char *text, size_t bytes)
{
    wchar_t character = 0;
    char *in = (char *)text, *out = (char *)&character;
    size_t room = sizeof character;
    const bool failed = iconv(converter, &in, &bytes, &out, &room) == (size_t)-1;
    const int cause = errno;
    iconv(converter, NULL, NULL, &out, &room);
    return !failed ? (int)character : cause == EINVAL ? -2 : -1;
}

static int decode_pair(void *converter, const char *text)
{
    const int character = decode(converter, text, 2);
    return character < 0 ? -1 : character;
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

/* Expat knows UTF-8, UTF-16 and Latin-1, and asks for the table of any other encoding. */
static int describe_encoding(void *context, const char *name, XML_Encoding *encoding)
{
    (void)context;
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] = byte < 128 ? byte : decode(converter, &(char){(char)byte}, 1);
    encoding->data = converter;
    encoding->convert = decode_pair;
    encoding->release = close_converter;
    return XML_STATUS_OK;
}

static void explain(const reader *self, const char *text, size_t bytes)
{
    const XML_Index at = XML_GetCurrentByteIndex(self->parser);
    const bool is_foreign_byte = at >= 0 && (size_t)at < bytes && (unsigned char)text[at] >= 0x80;
    complain(self->map.to, XML_GetCurrentLineNumber(self->parser), "not valid XML: %s",
             is_foreign_byte ? "its text is not in the encoding that it declares; save it as UTF-8"
                             : XML_ErrorString(XML_GetErrorCode(self->parser)));
}

bool format_read_xml(import_source *source, const char *text, size_t bytes, const char *encoding,
                     const complaint *to)
{
    reader self = {.parser = XML_ParserCreate(encoding), .map = drawing_begin(source, to)};
    if (!self.parser)
        return complain(to, 0, "out of memory");
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, open_element, close_element);
    XML_SetCharacterDataHandler(self.parser, take_text);
    XML_SetUnknownEncodingHandler(self.parser, describe_encoding, NULL);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(self.parser, 2);
    bool read = XML_Parse(self.parser, text, (int)bytes, XML_TRUE) == XML_STATUS_OK;
    if (!read && !self.failed)
        explain(&self, text, bytes);
    XML_ParserFree(self.parser);
    free(self.text);
    read = self.format && self.format->finish(self.state, &self.map, read);
    free(self.state);
    return read;
}
