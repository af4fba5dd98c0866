libserver_a_SOURCES += \
	server/import/import.h server/import/map.c server/import/map.h server/import/options.c \
	server/import/resolve.c server/import/shipped.c server/import/source.c \
	server/import/source.h \
	server/import/formats/columns.c server/import/formats/columns.h \
	server/import/formats/csv.c server/import/formats/foreign.c \
	server/import/formats/formats.c server/import/formats/formats.h \
	server/import/formats/geojson.c server/import/formats/gpx.c server/import/formats/header.c \
	server/import/formats/header.h server/import/formats/kml.c server/import/formats/kmz.c \
	server/import/formats/number.c server/import/formats/osm.c server/import/formats/rows.c \
	server/import/formats/rows.h server/import/formats/vbo.c server/import/formats/word.c \
	server/import/formats/word.h server/import/formats/xml.c server/import/formats/xml.h \
	server/import/network/candidates.c server/import/network/candidates.h \
	server/import/network/choice.c server/import/network/choice.h \
	server/import/network/drawing.c server/import/network/drawing.h \
	server/import/network/junctions.c server/import/network/junctions.h \
	server/import/network/layout.c server/import/network/layout.h \
	server/import/network/likeness.c server/import/network/likeness.h \
	server/import/network/loops.c server/import/network/loops.h server/import/network/tags.c \
	server/import/network/tags.h \
	server/import/geometry/curve.c server/import/geometry/curve.h \
	server/import/geometry/line.c server/import/geometry/line.h \
	server/import/geometry/nearby.c server/import/geometry/nearby.h \
	server/import/fitting/altitude.c server/import/fitting/altitude.h \
	server/import/fitting/clearance.c server/import/fitting/fit.c \
	server/import/fitting/heights.c server/import/fitting/lap.c server/import/fitting/lap.h \
	server/import/fitting/measure.c server/import/fitting/measure.h \
	server/import/fitting/metres.c server/import/fitting/noise.c server/import/fitting/noise.h \
	server/import/fitting/pack.c server/import/fitting/pack.h server/import/fitting/works.h
