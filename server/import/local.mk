libserver_a_SOURCES += \
	server/import/import.h server/import/map.c server/import/map.h server/import/options.c \
	server/import/resolve.c server/import/shipped.c server/import/source.c \
	server/import/source.h \
	server/import/formats/columns.c server/import/formats/columns.h \
	server/import/formats/csv.c server/import/formats/geojson.c server/import/formats/gpx.c \
	server/import/formats/number.c server/import/formats/rows.c server/import/formats/rows.h \
	server/import/geometry/curve.c server/import/geometry/curve.h \
	server/import/geometry/line.c server/import/geometry/line.h \
	server/import/geometry/nearby.c server/import/geometry/nearby.h \
	server/import/fitting/clearance.c server/import/fitting/fit.c \
	server/import/fitting/heights.c server/import/fitting/lap.c server/import/fitting/lap.h \
	server/import/fitting/measure.c server/import/fitting/measure.h \
	server/import/fitting/metres.c server/import/fitting/noise.c server/import/fitting/noise.h \
	server/import/fitting/pack.c server/import/fitting/pack.h server/import/fitting/works.h
