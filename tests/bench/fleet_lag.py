"""usage: fleet_lag.py DATABASE WHAT LAPS

Watches a member's database until that many more laps have come from elsewhere, and prints how long
after its finish each could be read. A lap and its place on the board come in one commit."""
import sqlite3
import sys
import time

database, what, wanted = sys.argv[1], sys.argv[2], int(sys.argv[3])
db = sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=30)
# Each member counts up from the highest number that it knows, so a lap may come in below the top.
LOOK_BACK = 5000 * 1000
seen = {lap for lap, in db.execute("select lap_id from laps order by lap_id desc limit 20000")}
floor, version, waits_ms, set_ms = min(seen, default=0), None, [], []
print("watching", file=sys.stderr, flush=True)
while len(waits_ms) < wanted:
    time.sleep(0.005)
    if version == (version := db.execute("pragma data_version").fetchone()):
        continue
    rows = db.execute("select lap_id, set_at from laps where lap_id >= ?", [floor]).fetchall()
    now_ms = time.time() * 1000
    for lap, set_at_ms in rows:
        if lap not in seen:
            seen.add(lap)
            waits_ms.append(now_ms - set_at_ms)
            set_ms.append(set_at_ms)
        floor = max(floor, lap - LOOK_BACK)
waits_ms.sort()
print(f"{what}: median {waits_ms[len(waits_ms) // 2]:.0f} ms, "
      f"99% {waits_ms[len(waits_ms) * 99 // 100]:.0f} ms, worst {waits_ms[-1]:.0f} ms; "
      f"{len(waits_ms)} laps at {len(waits_ms) * 1000 / (now_ms - min(set_ms)):.0f} a second")
