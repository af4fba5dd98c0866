# All that differs between systems. The browser's network is in client-sdk/browser.
noinst_LTLIBRARIES += libhost.la
libhost_la_SOURCES = host/error.h host/files.h host/key_file.c host/key_file.h host/network.h \
	host/host_and_port.c host/host_and_port.h host/program.h
if FOR_WINDOWS
libhost_la_SOURCES += host/sockets.c host/sockets.h host/windows.c host/windows_files.c
else
libhost_la_SOURCES += host/posix_files.c
endif
if FOR_POSIX
libhost_la_SOURCES += host/sockets.c host/sockets.h host/posix.c
endif
