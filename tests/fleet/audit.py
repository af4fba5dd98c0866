"""usage: audit.py DATABASE SUMMARY...

Compares a member's laps and names with what bots were told. A summary is chicane-bot's JSON, in a
file named KEYRING.NUMBER. A keyring has one key for each name that was asked for."""
import collections
import json
import pathlib
import sqlite3
import sys
import unicodedata


def reported_laps(summaries):
    for summary in map(pathlib.Path, summaries):
        for lap in json.loads(summary.read_text())["laps"]:
            # A key that loses its name is called NAME#DIGITS from then on.
            yield (summary.stem, lap["driver"].split("#")[0].lower()), lap


def faults(db, laps):
    names_of_key, keys_of_name = collections.defaultdict(set), collections.defaultdict(set)
    for number, count in collections.Counter(lap["lap_id"] for _, lap in laps).items():
        if count > 1:
            yield f"number {number} was given to {count} laps"
    for key, lap in laps:
        rows = db.execute("select driver, lap_ms from lap_times where lap_id = ?", [lap["lap_id"]])
        match rows.fetchall():
            case [(driver, lap_ms)] if lap_ms == lap["lap_ms"]:
                names_of_key[key].add(driver)
                keys_of_name[driver].add(key)
            case stored:
                yield f"a lap reported saved is lost or changed: {lap} is stored as {stored}"
    for row in db.execute("""select group_concat(lap_id) from lap_times
            group by driver, set_at, lap_ms, sector1_ms, room having count(*) > 1"""):
        yield f"a lap is stored twice: {row[0]}"
    for name, keys in keys_of_name.items():
        if len(keys) > 1:
            yield f"{name} has the laps of several keys: {sorted(keys)}"
    for key, names in names_of_key.items():
        if len(names) > 1:
            yield f"the laps of {key} are under several names: {sorted(names)}"
    owners = collections.Counter(unicodedata.normalize("NFKC", name).casefold()
                                 for name, in db.execute("select name from drivers"))
    for name, count in owners.items():
        if count > 1:
            yield f"{name} has {count} owners"
    for problem, in db.execute("pragma integrity_check"):
        if problem != "ok":
            yield problem
    if not laps:
        yield "no lap was reported saved"


database = sqlite3.connect(f"file:{sys.argv[1]}?mode=ro", uri=True, timeout=30)
database.execute("begin")
sys.exit("\n".join(faults(database, list(reported_laps(sys.argv[2:])))) or None)
