libserver_a_SOURCES += server/core/records.h \
	server/store/listing.h server/store/state.h server/store/store.h server/store/writer.h
