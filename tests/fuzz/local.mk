# libFuzzer targets. NAME is tests/fuzz/NAME.c, started from the files in tests/fuzz/seeds/NAME/
# if there are any. `make check-fuzz [FUZZ_SECONDS=300] [FUZZ_TARGETS=NAME]` builds them with
# clang in a folder of their own and runs each for that long.
FUZZ_SECONDS = 3
FUZZ_CC = clang
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

fuzz-%: tests/fuzz/%.c $(filter %.a %.la,$(TEST_LINK))
	$(AM_V_CCLD)$(LIBTOOL) --silent --tag=CC --mode=link $(COMPILE) -fsanitize=fuzzer -o $@ \
		$(filter %.c,$^) $(TEST_LINK)

check-fuzz:
	+$(call configure_beside,fuzz,CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)')
	$(MAKE) $(AM_MAKEFLAGS) -C fuzz $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) -C fuzz $(FUZZ_TARGETS:%=fuzz-%)
	cd fuzz && echo $(FUZZ_TARGETS) | \
		xargs -n 1 -P "$$(nproc)" bash $(abs_srcdir)/tests/fuzz/run.sh $(FUZZ_SECONDS)

check-fuzz-long:
	$(MAKE) $(AM_MAKEFLAGS) check-fuzz FUZZ_SECONDS=300

.PHONY: check-fuzz
LONG_CHECKS += check-fuzz-long
EXTRA_DIST += tests/fuzz

FUZZ_TARGETS =
# One line a target, as: FUZZ_TARGETS += NAME
FUZZ_TARGETS += serial
FUZZ_TARGETS += course csv geojson xml kmz vbo
FUZZ_TARGETS += recordings
FUZZ_TARGETS += wire_codecs
FUZZ_TARGETS += handshake
FUZZ_TARGETS += server_datagrams
FUZZ_TARGETS += server_messages
FUZZ_TARGETS += config
FUZZ_TARGETS += client_messages client_replay
FUZZ_TARGETS += web
fuzz-web: tests/unit/web/paddock.c
FUZZ_TARGETS += link
fuzz-link: client-sdk/pc/link.c
FUZZ_TARGETS += gateway_socket gateway_channel gateway_association
fuzz-gateway_channel: tests/gateway/pair.c tests/gateway/peer.c
