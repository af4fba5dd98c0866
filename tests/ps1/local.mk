# `make check-ps1` runs the console build in pcsxr and mednafen.
PS1_TESTS = executable gte race_hash offline race pit_stop link replay homebrew
EXTRA_DIST += tests/ps1

if HAVE_PS1
PS1_PLUGIN_FILES = $(addprefix tests/ps1/emulator/,cable.c plugin.c script.c)
if HAVE_SDL
PS1_PLUGIN_FILES += tests/ps1/emulator/window.c
endif
PCSXR_PLUGINS = /usr/lib/$(shell $(CC) -print-multiarch)/psemu

# pcsxr finds the exports by name, and could not load a sanitizer's runtime: so no CFLAGS.
ps1/plugin.so: $(PS1_PLUGIN_FILES) tests/ps1/emulator/plugin.h
	$(AM_V_CCLD)$(MKDIR_P) ps1 && $(CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) \
		-Wno-missing-prototypes -O2 -shared -fPIC -o $@ $(filter %.c,$^) $(SDL_LIBS) \
		-Wl,--no-as-needed,-rpath,$(PCSXR_PLUGINS) -L$(PCSXR_PLUGINS) -l:libDFXVideo.so
ps1/stub-rom.bin: ps1/tests/ps1/emulator/stub_rom.o
	$(AM_V_GEN)$(PS1_CROSS)objcopy -O binary -j .text $< $@
PS1_EMULATION = ps1/plugin.so ps1/stub-rom.bin

PS1_CONSOLE = ps1/tests/ps1/console
PS1_GTE = $(call ps1_objects,common/math/gte.c common/math/gte_ps1.c common/math/fixed.c)
# The twin uses nothing of the coprocessor.
ps1/common/math/gte_portable.o: PS1_DEFINES =
ps1/gte-twin.o: $(call ps1_objects,common/math/gte.c common/math/gte_portable.c)
	$(AM_V_GEN)$(PS1_CROSS)ld -r -o $@ $^ && $(PS1_CROSS)objcopy -R '.gnu.*lto_*' $@ && \
		$(PS1_CROSS)objcopy $$($(PS1_CROSS)nm $@ | \
		sed -n 's/.* T \(gte_.*\)/--redefine-sym \1=twin_\1/p') $@
ps1/gte-twins.elf: $(PS1_CONSOLE)/gte_twins.o $(PS1_CONSOLE)/interrupts.o ps1/gte-twin.o $(PS1_GTE)
ps1/gte-speed.elf: $(PS1_CONSOLE)/gte_speed.o ps1/gte-twin.o $(PS1_GTE)
ps1/tape.elf: $(PS1_CONSOLE)/tape.o $(PS1_CONSOLE)/interrupts.o $(PS1_GAME)
ps1/race-hash.elf: $(PS1_CONSOLE)/race_hash.o ps1/tests/cross/race.o $(PS1_LIBRARY_OBJECTS)
ps1/race-hash: tests/ps1/console/race_hash.c tests/cross/race.c libcommon.la
	$(AM_V_CCLD)$(COMPILE) -o $@ $(filter %.c,$^) .libs/libcommon.a
# A test program replaces a function by defining __wrap_NAME.
ps1/gte-twins.elf ps1/tape.elf: PS1_LINK_FLAGS += \
	$$($(PS1_CROSS)nm $(filter $(PS1_CONSOLE)/%,$^) | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

bench-ps1: all $(PS1_EMULATION) ps1/gte-speed.ps-exe ps1/tape.ps-exe
	@$(AM_TESTS_ENVIRONMENT) export PS1_CROSS=$(PS1_CROSS); bash $(srcdir)/tests/ps1/bench.sh
BENCHMARKS += bench-ps1

check-ps1: all $(PS1_EMULATION) ps1/gte-twins.ps-exe ps1/race-hash.ps-exe ps1/race-hash \
		ps1/tape.ps-exe
	@$(AM_TESTS_ENVIRONMENT) export PS1_CROSS=$(PS1_CROSS); set -e; for test in $(PS1_TESTS); do \
		bash $(srcdir)/tests/ps1/$$test.sh; echo "PASS: tests/ps1/$$test.sh"; done
else
check-ps1:
	@echo "check-ps1: configure --with-protobuf-c-source=DIR first (see docs/ps1.md)" >&2; exit 1
endif
.PHONY: check-ps1
