#!/bin/bash
# `chicanectl track check` on a 5.4 km circuit in each kind of file, at a usual size and ten times
# that: a drawing of 1,000 points, five laps logged at 25 Hz, and a town of 10,000 junctions.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
repeats=3

# circuit POINTS LAPS NOISE_DEGREES    Prints latitudes, longitudes and heights.
circuit() {
    awk -v points="$1" -v laps="$2" -v noise="$3" 'BEGIN { for (i = 0; i < points * laps; i++) {
        turn = 6.283185 * i / points; radius = 600 + 150 * sin(3 * turn) + 80 * cos(5 * turn + 1)
        printf "%.8f %.8f %.1f\n", 45 + radius * sin(turn) / 111132 + noise * (rand() - 0.5),
            9 + radius * cos(turn) / 56319 + noise * (rand() - 0.5), 200 + 15 * sin(2 * turn) } }'
}

write_kml() {
    echo '<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><LineString><coordinates>'
    circuit $((1000 * $1)) 1 0 | awk '{ print $2 "," $1 "," $3 }'
    echo '</coordinates></LineString></Placemark></kml>'
}

write_vbo() {
    printf '[column names]\nsats lat long height\n[data]\n'
    circuit 2500 $((5 * $1)) 1e-5 | awk '{ printf "010 %+.6f %+.6f %+.1f\n", $1 * 60, -$2 * 60, $3 }'
}

write_csv() {
    echo 'Time (s),Latitude,Longitude,Altitude (m)'
    circuit 2500 $((5 * $1)) 1e-5 | awk '{ print NR / 25 "," $1 "," $2 "," $3 }'
}

write_osm() {
    circuit 400 1 0 | awk -v times="$1" '
        function node(id, lat, lon) { printf "<node id=\"%d\" lat=\"%.7f\" lon=\"%.7f\"/>\n", id, lat, lon }
        function way(first, step, kind,    i) {
            printf "<way id=\"%d\">", ++ways
            for (i = 0; i <= 10; i++) printf "<nd ref=\"%d\"/>", first + i * step == 401 ? 1 : first + i * step
            printf "<tag k=\"highway\" v=\"%s\"/></way>\n", kind
        }
        BEGIN { print "<osm version=\"0.6\">"; side = int(100 * sqrt(times)) }
        { node(NR, $1, $2) }
        END {
            for (i = 0; i < side * side; i++)
                node(1000 + i, 45 + (int(i / side) - side / 2) * 4e-4, 9 + (i % side - side / 2) * 6e-4)
            for (i = 1; i < 400; i += 10) way(i, 1, "raceway")
            for (row = 0; row < side; row++) for (i = 0; i + 10 < side; i += 10) {
                way(1000 + row * side + i, 1, "residential"); way(1000 + i * side + row, side, "residential")
            }
            print "</osm>"
        }'
}

for kind in kml vbo csv osm; do
    for times in 1 10; do
        "write_$kind" $times >track.$kind
        expect_equal "$kind's length" "$(ctl --json track check track.$kind | jq '.length_m / 100 | round')" 54
        measure "$kind, $(du -k track.$kind | cut -f1) kB" ctl track check track.$kind
    done
done
