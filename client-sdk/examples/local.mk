sdkexamplesdir = $(docdir)/examples
dist_sdkexamples_DATA = client-sdk/examples/drive.c

# Built by `make check` for the compiler's warnings; tests/e2e/sdk.sh builds and runs it as a user would.
check_PROGRAMS += example-drive
example_drive_SOURCES = client-sdk/examples/drive.c
example_drive_LDADD = $(CLIENT_LINK) -lm
