"""usage: fleet_lag.py DATABASE WHAT LAPS MEMBERS

Watches a member's database until that many laps have come from that many others, and prints how
long after its finish each could be read. A lap and its place on the board come in one commit."""
import sqlite3
import sys
import time

what, wanted, members = sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
db = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True, timeout=30)
# A lap's number ends in its member's, and each member's numbers rise.
last_of, waits_ms, first_ms, version = {}, [], float("inf"), None
print("watching", file=sys.stderr, flush=True)
while len(waits_ms) < wanted:
    time.sleep(0.005)
    if version == (version := db.execute("pragma data_version").fetchone()):
        continue
    floor = min(last_of.values()) if len(last_of) == members else 0
    rows = db.execute("select lap_id, set_at from laps where lap_id > ?", [floor]).fetchall()
    now_ms = time.time() * 1000
    for lap, set_ms in rows:
        if lap > last_of.get(lap % 1000, 0):
            last_of[lap % 1000] = lap
            waits_ms.append(now_ms - set_ms)
            first_ms = min(first_ms, set_ms)
waits_ms.sort()
print(f"{what}: median {waits_ms[len(waits_ms) // 2]:.0f} ms, "
      f"99% {waits_ms[len(waits_ms) * 99 // 100]:.0f} ms, worst {waits_ms[-1]:.0f} ms; "
      f"{len(waits_ms)} laps at {len(waits_ms) * 1000 / (now_ms - first_ms):.0f} a second")
