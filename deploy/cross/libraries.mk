# The libraries that the game links, for a system that Debian has no packages of them for.
# build-libraries runs this in an empty folder, and sets SYSTEM, SOURCE and PREFIX. Their own build
# systems would take several times as long, mostly to configure.
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
SHELL = /bin/bash
COMPILE = $(CC) -w -fno-strict-aliasing
LIBRARIES = sodium protobuf-c utf8proc inih SDL2
sources = $(patsubst $(SOURCE)/%.c,%.o,$(wildcard $(addprefix $(SOURCE)/,$(1))))

SDL_PARTS = . atomic audio audio/dummy cpuinfo events file joystick render render/software stdlib \
	thread timer video video/dummy locale misc

ifeq ($(SYSTEM),windows)
CC = x86_64-w64-mingw32-gcc
AR = x86_64-w64-mingw32-ar
SDL_PARTS += audio/wasapi core/windows filesystem/windows hidapi joystick/hidapi joystick/windows \
	loadso/windows locale/windows main/windows misc/windows render/direct3d render/opengl \
	thread/windows timer/windows video/windows
SDL_MORE = thread/generic/SDL_syscond.c
SDL_FLAGS = -O1
SDL_LINK = -lmingw32 -lSDL2 -mwindows -limm32 -lole32 -loleaut32 -lsetupapi -luuid -lversion -lwinmm
SDL_DEFINES = -DHAVE_LIBC
SODIUM_LINK = -ladvapi32
else
# emcc's own compiler and options, without the cost of starting emcc for each file.
CC := clang-14 $(shell emcc --cflags)
AR = emar
SDL_PARTS += audio/emscripten filesystem/emscripten joystick/emscripten loadso/dlopen \
	locale/emscripten misc/emscripten render/opengles2 thread/generic timer/unix video/emscripten
SDL_FLAGS = -Os
SDL_LINK = -lSDL2
endif

# Only the portable code of each cipher, and none of those that nothing here calls.
SODIUM_UNUSED = scrypt|avx|sse|dolbeau|xmm6|sandy2x|aesni|nativeclient|xchacha|salsa2012|salsa208
SODIUM_UNUSED := $(SODIUM_UNUSED)|siphash|_box|secretbox|secretstream|_kx|ristretto|internal
sodium_OBJECTS := $(patsubst %.c,%.o,$(shell cd $(SOURCE) && \
	find libsodium/src/libsodium -name '*.c' | grep -vE '$(SODIUM_UNUSED)'))
protobuf-c_OBJECTS = protobuf-c/protobuf-c/protobuf-c.o
utf8proc_OBJECTS = utf8proc/utf8proc.o
inih_OBJECTS = libinih/ini.o
SDL2_OBJECTS = $(call sources,$(addprefix libsdl2/src/,$(SDL_PARTS:=/*.c) $(SDL_MORE)))

$(sodium_OBJECTS): FLAGS = -O2 -DCONFIGURED=1 -DSODIUM_STATIC -DNATIVE_LITTLE_ENDIAN \
	-I$(PREFIX)/include/sodium
$(protobuf-c_OBJECTS) $(inih_OBJECTS): FLAGS = -O2
$(utf8proc_OBJECTS): FLAGS = -Os -DUTF8PROC_STATIC
# Without SDL's table of every function, the linker can drop those that are never called.
SDL_FLAGS += $(SDL_DEFINES) -DSDL_dynapi_h_ -DSDL_DYNAMIC_API=0 -I$(PREFIX)/include/SDL2
$(SDL2_OBJECTS): FLAGS = $(SDL_FLAGS)

all: $(LIBRARIES:%=$(PREFIX)/lib/lib%.a) descriptions

$(foreach library,$(LIBRARIES),$($(library)_OBJECTS)): %.o: $(SOURCE)/%.c | headers
	mkdir -p $(@D) && $(COMPILE) $(FLAGS) -c -o $@ $<

ifeq ($(SYSTEM),windows)
# Reading Windows' headers once, not for each file, halves the time.
READS_WINDOWS_H = $(filter-out libsdl2/src/stdlib/%,$(SDL2_OBJECTS))
$(READS_WINDOWS_H): FLAGS += -include sdl.h
$(READS_WINDOWS_H): sdl.h.gch
sdl.h.gch: | headers
	printf '#include "%s"\n' $(SOURCE)/libsdl2/src/{SDL_internal.h,core/windows/SDL_windows.h} \
		SDL.h >sdl.h
	$(COMPILE) $(SDL_FLAGS) -o $@ sdl.h
endif

.SECONDEXPANSION:
$(PREFIX)/lib/lib%.a: $$($$*_OBJECTS)
	$(AR) qcs $@ $^

headers:
	mkdir -p $(addprefix $(PREFIX)/,include/protobuf-c lib/pkgconfig)
	cp -r $(SOURCE)/libsodium/src/libsodium/include/sodium* $(SOURCE)/libinih/ini.h $(PREFIX)/include
	cp $(SOURCE)/libsodium/builds/msvc/version.h $(PREFIX)/include/sodium
	cp $(SOURCE)/protobuf-c/protobuf-c/protobuf-c.h $(PREFIX)/include/protobuf-c
	cp $(SOURCE)/utf8proc/utf8proc.h $(PREFIX)/include
	cp -r $(SOURCE)/libsdl2/include $(PREFIX)/include/SDL2
	cat $(HERE)sdl-trim.h >>$(PREFIX)/include/SDL2/SDL_config.h

# $(call describe,MODULE,SOURCE PACKAGE,LICENCE FILE,CFLAGS,LIBS) tells pkg-config of a library, and
# adds its licence to the notices.
describe = version=$$(sed -E 's/.*\(([0-9.]+).*/\1/;q' $(SOURCE)/$(2)/debian/changelog) && \
	printf '%s\n' 'Name: $(1)' 'Description: $(1)' "Version: $$version" \
		'Cflags: -I$(PREFIX)/include $(4)' 'Libs: -L$(PREFIX)/lib $(5)' \
		>$(PREFIX)/lib/pkgconfig/$(1).pc && \
	{ printf '\n==== %s %s ====\n\n' $(2) "$$version" && cat $(SOURCE)/$(2)/$(3); } \
		>>$(PREFIX)/notices.txt

descriptions: headers
	$(call describe,libsodium,libsodium,LICENSE,-DSODIUM_STATIC,-lsodium $(SODIUM_LINK))
	$(call describe,libprotobuf-c,protobuf-c,LICENSE,,-lprotobuf-c)
	$(call describe,libutf8proc,utf8proc,LICENSE.md,-DUTF8PROC_STATIC,-lutf8proc)
	$(call describe,inih,libinih,LICENSE.txt,,-linih)
	$(call describe,sdl2,libsdl2,LICENSE.txt,-I$(PREFIX)/include/SDL2 $(SDL_DEFINES),$(SDL_LINK))
ifeq ($(SYSTEM),windows)
	printf '\n==== HIDAPI, in SDL ====\n\n' >>$(PREFIX)/notices.txt
	cat $(SOURCE)/libsdl2/src/hidapi/LICENSE-orig.txt >>$(PREFIX)/notices.txt
endif

.PHONY: all headers descriptions
