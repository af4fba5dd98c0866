/* The files under assets/ and templates/, as built into the program. */
#ifndef SERVER_WEB_ASSETS_H
#define SERVER_WEB_ASSETS_H

#include <stddef.h>

typedef struct {
    const char *name, *text; /* Named as "assets/site.css". */
} web_asset;

const web_asset *asset_named(const char *name);
/* By its extension; NULL for an extension that we do not serve. */
const char *media_type_of(const char *file_name);
/* Hexadecimal digits that change whenever a file does. */
void assets_version(char *text, size_t text_size);

#endif
