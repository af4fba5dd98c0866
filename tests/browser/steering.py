"""A visit to deploy/demo's link, which steers round a real circuit by the live timing."""

import math
import os
import re
import time
from pathlib import Path

from laps import fill_in_form
from paddock import photograph

PATIENCE_S = 400
CRUISE_M_S = 12
LOOK_AHEAD_M = 13
STEP_S = 0.2  # The live timing changes no faster.
FULL_TURN_DEG = 25


def centre_line(track):
    text = (Path(os.environ["CHICANE_SOURCE"]) / f"deploy/tracks/{track}.csv").read_text()
    points = [tuple(map(float, found)) for found in re.findall(r"(?m)^([-\d.]+), *([-\d.]+)", text)]
    # A course is stored about its middle.
    middle_x, middle_z = ((min(along) + max(along)) / 2 for along in zip(*points))
    points = [(x - middle_x, z - middle_z) for x, z in points]
    return [(x + (next_x - x) * part / 10, z + (next_z - z) * part / 10)
            for (x, z), (next_x, next_z) in zip(points, points[1:] + points) for part in range(10)]


def turn_wanted_deg(line, car):
    place = car["x_m"], car["z_m"]
    nearest = min(range(len(line)), key=lambda index: math.dist(line[index], place))
    x, z = next(point for point in line[nearest:] + line if math.dist(point, place) > LOOK_AHEAD_M)
    bearing_deg = math.degrees(math.atan2(x - place[0], z - place[1]))
    return (bearing_deg - car["heading_deg"] + 180) % 360 - 180


def printed_link(player, paddock):
    player.open(os.environ["LINK"])
    fill_in_form(player, "guest")
    player.wait_to_show("driving")
    line = centre_line(paddock.room()["track"])
    deadline = time.monotonic() + PATIENCE_S
    while not paddock.laps("guest"):
        assert time.monotonic() < deadline, "no valid lap"
        car = paddock.car("guest")
        player.key("ArrowUp", car["speed_m_s"] < CRUISE_M_S)
        turn_deg = turn_wanted_deg(line, car)
        held_s = STEP_S * min(abs(turn_deg) / FULL_TURN_DEG, 1)
        key = "ArrowRight" if turn_deg > 0 else "ArrowLeft"
        player.key(key, True)
        time.sleep(held_s)
        player.key(key, False)
        time.sleep(STEP_S - held_s)
    photograph(player, "printed-link")
    lap = paddock.laps("guest").pop()
    paddock.ctl("verify", lap)
    print(f"  guest: lap {lap} is valid and verifies, among {paddock.room()['drivers']} drivers")
