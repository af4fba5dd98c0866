"""usage: main.py ADDRESS FOLDER VISIT...    Each visit is a newcomer's, in a fresh browser."""

import sys
import time
from pathlib import Path

import features
import laps
import steering
from browsers import ChromiumPlayer, FirefoxPlayer
from paddock import Paddock, photograph

VISITS = {**vars(laps), **vars(features), **vars(steering)}


def main(address, work, *visits):
    paddock = Paddock(address, Path(work))
    for visit in visits:
        print(visit, flush=True)
        started = time.monotonic()
        kind = FirefoxPlayer if visit == "firefox" else ChromiumPlayer
        player = kind(paddock.work / visit)
        try:
            player.resize(480, 360)
            VISITS[visit](player, paddock)
            assert not player.faults
        except Exception:
            print(*player.faults, sep="\n")
            photograph(player, "failure")
            raise
        finally:
            player.close()
        print(f"  passed in {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
