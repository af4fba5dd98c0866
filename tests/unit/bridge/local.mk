check_PROGRAMS += test-bridge
TESTS += test-bridge
test_bridge_SOURCES = tests/unit/bridge/relay.c tests/unit/bridge/serial.c $(BRIDGE_RELAY)
test_bridge_LDADD = $(TEST_LINK)
