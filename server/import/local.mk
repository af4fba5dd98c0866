libserver_a_SOURCES += \
	server/import/import.h server/import/options.c server/import/resolve.c \
	server/import/shipped.c server/import/map.c server/import/map.h \
	server/import/source.c server/import/source.h server/import/metres.c server/import/number.c \
	server/import/csv.c server/import/columns.c server/import/columns.h \
	server/import/rows.c server/import/rows.h server/import/geojson.c server/import/gpx.c \
	server/import/line.c server/import/line.h server/import/nearby.c server/import/nearby.h \
	server/import/fit.c server/import/lap.c server/import/lap.h \
	server/import/noise.c server/import/noise.h \
	server/import/curve.c server/import/curve.h \
	server/import/heights.c server/import/clearance.c server/import/layout.h \
	server/import/pack.c server/import/pack.h server/import/measure.c server/import/measure.h
