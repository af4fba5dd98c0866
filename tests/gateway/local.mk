EXTRA_DIST += $(wildcard $(srcdir)/tests/gateway/*.sh $(srcdir)/tests/gateway/*.py)
GATEWAY_TEST_SOURCES = tests/gateway/forge.c tests/gateway/forge.h \
	tests/gateway/peer.c tests/gateway/peer.h

check_PROGRAMS += test-gateway test-browsers test-junk
TESTS += test-gateway tests/gateway/limits.sh
test_gateway_SOURCES = $(GATEWAY_TEST_SOURCES) tests/gateway/pair.c tests/gateway/pair.h \
	tests/unit/gateway/channel.c tests/unit/gateway/ring.c tests/unit/gateway/socket.c \
	tests/unit/gateway/upgrade.c tests/unit/gateway/admission.c
test_gateway_LDADD = $(TEST_LINK)
test_browsers_SOURCES = $(GATEWAY_TEST_SOURCES) tests/gateway/browsers.c
test_browsers_LDADD = $(SERVER_LINK) $(CHECK_LIBS)
test_junk_SOURCES = $(GATEWAY_TEST_SOURCES) tests/gateway/junk.c
test_junk_LDADD = $(SERVER_LINK) $(CHECK_LIBS)

check-gateway-crowd check-gateway-proxy: all test-browsers$(EXEEXT) test-junk$(EXEEXT)
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/gateway/$(@:check-gateway-%=%).sh
check-gateway-loss: all browser
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/gateway/loss.sh
check-gateway:
	$(MAKE) $(AM_MAKEFLAGS) -k -j1 check-gateway-proxy check-gateway-crowd check-gateway-loss
LONG_CHECKS += check-gateway
