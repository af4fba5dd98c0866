"""The server that the browsers visit, as its admin and its web site show it."""

import json
import os
import sqlite3
import subprocess
import urllib.request
from contextlib import closing
from pathlib import Path

from browsers import wait_until


class Paddock:
    def __init__(self, address, work):
        self.address = address
        self.work = work
        self.site = f"http://{address}:7450"

    def rows(self, query, *values):
        with closing(sqlite3.connect(self.work / "state/chicane.db", timeout=30)) as database:
            return database.execute(query, values).fetchall()

    def ctl(self, *words):
        command = ["chicanectl", "--state-dir", self.work / "state", "--json", *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    def log(self):
        return (self.work / "daemon.log").read_text()

    def figure(self, name):
        return json.loads(self.ctl("status"))[name]

    def room(self, name="hotlap"):
        with urllib.request.urlopen(f"{self.site}/api/live?room={name}") as response:
            return json.load(response)

    def car(self, driver):
        return wait_until(f"the car of {driver}", lambda: [
            car for car in self.room()["timing"] if car["driver"] == driver])[0]

    def speed(self, driver):
        return self.car(driver)["speed_m_s"]

    def laps(self, driver):
        query = "SELECT lap_id FROM lap_times WHERE driver = ? AND valid AND NOT autopilot"
        return {lap for lap, in self.rows(query, driver)}

    def next_lap(self, driver):
        """Waits for a valid lap that is a person's, and drives it again."""
        before = self.laps(driver)
        lap = wait_until(f"a valid lap by {driver}", lambda: self.laps(driver) - before).pop()
        self.ctl("verify", lap)
        print(f"  {driver}: lap {lap} is valid, and verifies")
        return lap


def photograph(player, name):
    if "PICTURES" in os.environ:
        (Path(os.environ["PICTURES"]) / f"{name}.png").write_bytes(player.picture())
