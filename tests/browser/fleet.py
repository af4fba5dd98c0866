"""usage: fleet.py FOLDER    See fleet.sh."""

import json
import os
import subprocess
import sys
from pathlib import Path

from browsers import ChromiumPlayer, wait_until

FOLDER, SITE = Path(sys.argv[1]), "http://10.74.50.1:7450/"
PICKER = "document.getElementById('server')"


def ctl(member, *words):
    command = ["chicanectl", "--state-dir", FOLDER / str(member), "--json", *words]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def key_on(member):
    wait_until("red to join", lambda: any(row["driver"] == "red" for row in ctl(member, "who")))
    return next(row["key"] for row in ctl(member, "who") if row["driver"] == "red")


def look(player, name, width):
    assert player.value("document.documentElement.scrollWidth") == width, name
    assert player.value("!document.querySelector('bdi b')"), name
    if "PICTURES" in os.environ:
        player.photograph(Path(os.environ["PICTURES"]) / f"{name}-{width}.png")


def read_pages(player, width):
    player.resize(width, 800)
    for page in "", "live":
        player.open(SITE + page)
        assert player.value("!!document.querySelector('a[href^=\"http://10.74.50.2:7450/live\"]')")
        look(player, page or "home", width)
    player.open(SITE + "servers")
    player.wait_for("!document.getElementById('offer').hidden")
    assert player.text("#offer-name") != "Asia"
    look(player, "servers", width)
    player.open(SITE + "play")
    player.wait_for(f"{PICKER}.textContent.includes('Asia (draining)')")
    assert player.value(f"{PICKER}.value") != "Asia"
    look(player, "play", width)


def move_between_members(player):
    player.open(SITE + "play?name=red&server=America+%3Cb%3E")
    key = key_on(2)
    wait_until("a data channel", lambda: ctl(2, "status")["data_channels"] == 1)
    ctl(2, "drain")
    player.wait_to_show("start")
    assert "closing for maintenance; try Europe" in player.text("#fault")
    player.wait_for(f"{PICKER}.value == 'Europe'")
    look(player, "sent-away", 375)
    player.click("#race")
    assert key_on(1) == key


def main():
    ctl(3, "drain")
    wait_until("the list", lambda: [(row["state"], row["clients"]) for row in ctl(1, "fleet")]
               == [("open", 2), ("draining", 0), ("open", 0)])
    player = ChromiumPlayer(FOLDER / "profile")
    try:
        for width in 1280, 375:
            read_pages(player, width)
        move_between_members(player)
    finally:
        player.close()


main()
