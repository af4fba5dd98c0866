# The PlayStation build. Automake has one compiler, so these are plain rules, building in ps1/.
PS1_RUNTIME_FILES = $(addprefix client-sdk/ps1/runtime/, \
	start.S clock.c runtime.c serial_port.c string.c)
PS1_GAME_FILES = $(addprefix client-sdk/ps1/, \
	hardware/gpu.c hardware/pad.c hardware/pad_reply.c hardware/spu.c \
	draw/canvas.c draw/clip.c draw/scene.c \
	game/driving.c game/home.c game/journal.c game/keyboard.c game/main.c game/menu.c \
	game/online.c game/refusal.c game/sound.c game/text.c)
# Whatever the other clients are built from, less sockets and cryptography.
PS1_LIBRARY_FILES = common/math/gte_ps1.c client-sdk/ps1/runtime/float_zero.c \
	$(filter-out common/secure/% client-sdk/udp/% common/math/gte_portable.c, $(filter %.c, \
	$(libcommon_la_SOURCES) $(nodist_libcommon_la_SOURCES) $(nodist_libproto_la_SOURCES) \
	$(libsdk_la_SOURCES) $(nodist_libsdk_la_SOURCES)))
# A folder would bring its objects along, so the one that the host's tests compile from is listed by file.
EXTRA_DIST += $(addprefix client-sdk/ps1/, runtime draw game example.c chicane-ps1.pc.in) \
	$(addprefix client-sdk/ps1/hardware/, gpu.c gpu.h pad.c pad.h pad_reply.c spu.c spu.h) \
	client-sdk/include/chicane/ps1.h common/math/gte_ps1.c common/math/gte_ps1.h \
	deploy/show-ps1

if HAVE_PS1
PS1_CC = $(PS1_CROSS)gcc
PS1_TARGET_FLAGS = -march=mips1 -mabi=32 -EL -msoft-float -mno-abicalls -fno-pic -fno-pie -G0 \
	-ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables -mno-check-zero-division \
	-ffunction-sections -fdata-sections
# Never libgcc, whose code is for MIPS32: a float or a 64-bit division fails to link instead.
PS1_LINK_FLAGS = -nostdlib -static -no-pie -Wl,--gc-sections,--build-id=none,--no-warn-rwx-segments
PS1_INCLUDES = -D_LIBC_LIMITS_H_ -DPACKAGE_VERSION='"$(PACKAGE_VERSION)"' -I$(srcdir) -I$(builddir) \
	-I$(srcdir)/client-sdk/include -I$(srcdir)/client-sdk/ps1/runtime/include \
	-isystem $(PROTOBUF_C_SOURCE)
PS1_CFLAGS = -O2 -g
PS1_WARNINGS = $(AM_CFLAGS)
PS1_DEFINES = -DON_PLAYSTATION
PS1_COMPILE = $(PS1_CC) $(PS1_TARGET_FLAGS) -fbuiltin -nostdinc -isystem $(PS1_COMPILER_INCLUDE) \
	$(PS1_DEFINES) $(PS1_INCLUDES) $(PS1_WARNINGS) $(PS1_CFLAGS) -MMD -MP
PS1_SCRIPT = $(srcdir)/client-sdk/ps1/runtime/ps1.ld
ps1_objects = $(patsubst %,ps1/%.o,$(basename $(1)))
PS1_LIBRARY_OBJECTS = $(call ps1_objects,$(PS1_LIBRARY_FILES)) ps1/protobuf-c.o

ps1/%.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(PS1_COMPILE) -c -o $@ $<
ps1/%.o: %.S
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(PS1_COMPILE) -c -o $@ $<
ps1/protobuf-c.o: $(PROTOBUF_C_SOURCE)/protobuf-c/protobuf-c.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(PS1_COMPILE) -c -o $@ $<
ps1/protobuf-c.o ps1/proto/%.o: PS1_WARNINGS =
# With no data cache every call is dear, so the library is optimised as a whole. Each object also
# keeps plain code, for the test programs. The compiler may yet want float_zero's functions.
$(filter-out %/float_zero.o,$(PS1_LIBRARY_OBJECTS)): PS1_COMPILE += -flto -ffat-lto-objects
# Or the compiler would turn memcpy's loops into calls to memcpy.
ps1/client-sdk/ps1/runtime/string.o: PS1_COMPILE += -fno-tree-loop-distribute-patterns
$(eval -include $(shell find ps1 -name '*.d' 2>/dev/null))

# As on other hosts, only chicane_* is global.
ps1/libchicane.a: $(PS1_LIBRARY_OBJECTS)
	$(AM_V_GEN)$(PS1_CC) $(PS1_TARGET_FLAGS) -fbuiltin $(PS1_CFLAGS) -flto -flto-partition=one -r \
		-flinker-output=nolto-rel -nostdlib -Wl,--unique='.text.*',--unique='.rodata.*' \
		-o ps1/libchicane.o $^
	$(AM_V_at)$(PS1_CROSS)objcopy --wildcard -G 'chicane_[a-z]*' ps1/libchicane.o
	$(AM_V_at)rm -f $@ && $(PS1_CROSS)ar rcs $@ ps1/libchicane.o
ps1/libchicane-runtime.a: $(call ps1_objects,$(PS1_RUNTIME_FILES))
	$(AM_V_GEN)rm -f $@ && $(PS1_CROSS)ar rcs $@ $^

ps1/%.elf: ps1/libchicane-runtime.a $(PS1_SCRIPT)
	$(AM_V_CCLD)$(PS1_CC) $(PS1_TARGET_FLAGS) $(PS1_LINK_FLAGS) -fno-lto -T $(PS1_SCRIPT) -o $@ \
		$(filter %.o,$^) $(filter %/libchicane.a,$^) ps1/libchicane-runtime.a
ps1/%.ps-exe: ps1/%.elf
	$(AM_V_GEN)$(PS1_CROSS)objcopy -O binary $< $@ && chmod -x $@
.PRECIOUS: ps1/%.elf

PS1_GAME = $(call ps1_objects,$(PS1_GAME_FILES)) ps1/libchicane.a
ps1/chicane.elf: $(PS1_GAME)

# The console has its own copy of the headers: /usr/include on its path would bring glibc's too.
ps1libdir = $(libdir)/chicane/ps1
ps1includedir = $(ps1libdir)/include
ps1sdkincludedir = $(ps1includedir)/chicane
ps1include_DATA = client-sdk/ps1/runtime/include/string.h
ps1sdkinclude_DATA = $(filter-out %/keys.h %/pipe.h %/secure.h %/udp.h,$(pkginclude_HEADERS)) \
	client-sdk/include/chicane/ps1.h
ps1lib_DATA = ps1/libchicane.a ps1/libchicane-runtime.a client-sdk/ps1/runtime/ps1.ld
ps1gamedir = $(pkgdatadir)
ps1game_DATA = ps1/chicane.ps-exe
ps1exampledir = $(docdir)/examples/ps1
ps1example_DATA = client-sdk/ps1/example.c
pkgconfig_DATA += ps1/chicane-ps1.pc
ps1/chicane-ps1.pc: client-sdk/ps1/chicane-ps1.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) ps1 && sed -e 's|[@]ps1libdir@|$(ps1libdir)|' -e 's|[@]version@|$(VERSION)|' \
		-e 's|[@]target_flags@|$(PS1_TARGET_FLAGS)|' -e 's|[@]link_flags@|$(PS1_LINK_FLAGS)|' $< >$@

# clang-tidy on the C that only the console's compiler can read.
PS1_ONLY_C = $(shell find $(addprefix $(srcdir)/,client-sdk/ps1 tests/ps1/console) -name '*.c') \
	$(srcdir)/common/math/gte_ps1.c
CLANG_TIDY = clang-tidy
tidy-ps1: $(BUILT_SOURCES)
	printf "%s\n" $(PS1_ONLY_C) | xargs -P2 -I{} $(CLANG_TIDY) --quiet {} -- \
		-fno-caret-diagnostics --target=mipsel-none-elf -msoft-float -std=gnu11 -ffreestanding -nostdlibinc \
		$(PS1_DEFINES) $(PS1_INCLUDES)
endif

clean-local: clean-ps1
clean-ps1:
	rm -rf ps1
.PHONY: clean-ps1 tidy-ps1
