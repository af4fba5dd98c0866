/* stb_truetype is a header, so one file has to compile it. It reads only the embedded face. */
#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb_truetype.h>
