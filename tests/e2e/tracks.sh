#!/bin/bash
# chicanectl's track commands, as an admin uses them.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# field KEY    Of out.json.
field() {
    jq -r ".$1" out.json
}

# The manual's own example.
sed -n '/^    x_m,y_m/,/^$/p' "$CHICANE_SOURCE/docs/tracks.md" >home.csv
ctl --json track check home.csv >out.json
expect_equal "the pilot's lap" "$(field lap_valid)" true
expect_equal direction "$(field direction)" clockwise
digest=$(field course)
expect_equal "shipped tracks" "$(ctl --csv track list | wc -l)" 5
[[ ! -e $state ]] || fail "looking at tracks made a state folder"

tr ',' ';' <home.csv | sed 's/$/\r/' >saved.csv
ctl --json track add saved.csv --name 'Home & <away>' >out.json
expect_equal "the same points' course" "$(field course)" "$digest"
ctl --csv track list | grep "$digest" | grep -q 'Home & <away>' || fail "it is not listed"

ctl --json track check 'home & <AWAY>' --direction reverse >out.json
expect_equal reversed "$(field direction)" anticlockwise

ctl track map 'Home & <away>' --output map.svg
for part in 'Home &#38; &#60;away&#62;' 'id="Start"' 'class="sector3"' 'class="direction"'; do
    grep -qF "$part" map.svg || fail "the map lacks $part"
done

head -n 6 home.csv >open.csv
expect_refusal 'open.csv: line 6: an open line' chicanectl track check open.csv
expect_refusal 'absent.gpx: No such file' chicanectl --state-dir "$state" track add absent.gpx
expect_refusal 'from 5 to 60 metres' chicanectl track check home.csv --width 2
expect_refusal 'cannot write /dev/full' chicanectl track map home.csv --output /dev/full

# A square with a short cut, and a pit lane.
cat >park.kml <<'KML'
<kml><Document>
<Placemark><name>Full</name><LineString><coordinates>
  0,1 0,1.002 0,1.004 0.004,1.004 0.004,1.002 0.004,1 0,1</coordinates></LineString></Placemark>
<Placemark><LineString><coordinates>0,1.002 0.004,1.002</coordinates></LineString></Placemark>
<Placemark><name>Pit lane</name><LineString><coordinates>
  0,1 -0.0002,1.001 0,1.002</coordinates></LineString></Placemark>
</Document></kml>
KML
expect_refusal '3 layouts; choose with --layout' chicanectl track check park.kml
ctl --json track add park.kml --layout full --scenery city --flat >out.json
expect_equal "left out" "$(field left_out)" "445 m of other lines; 226 m of pit lane"
ctl track map park.kml --layout 1 | grep -F 'id="left-out"' | grep -q ' d="M' ||
    fail "the map lacks what was left out"

ctl --json track export park >out.json
expect_equal "the exported scenery" "$(field scenery)" city
expect_equal "the course file's size" "$(wc -c <park.course)" $(($(field wire_bytes) + 47))
expect_refusal 'home.csv is there already' chicanectl track export home.csv home.csv
expect_refusal 'this is a course file' chicanectl track check park.course

printf '%s\n' '[room r]' 'tracks = Park' '[track Park]' 'file = park.kml' 'flat = on' 'scale = 2' \
    'scenery = desert' >chicane.ini
expect_refusal 'layouts; choose with' chicaned --state-dir "$state" --config chicane.ini --check
echo 'layout = Full' >>chicane.ini
chicaned --state-dir "$state" --config chicane.ini --check >/dev/null
