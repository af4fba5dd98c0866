"""usage: loss.py ADDRESS FOLDER    Run it in the visitor's network, which loss.sh makes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from browsers import ChromiumPlayer, wait_until
from paddock import Paddock

MEASURED_S = int(os.environ.get("MEASURED_S", "120"))
MOST_LATE_PERCENT = 0.2


def block(rule=None):
    """Applies one rule to what the visitor sends, in place of any before it."""
    table = f"table ip faults {{ chain out {{ type filter hook output priority 0; {rule}; }}; }}"
    subprocess.run(["nft", "-f", "-"], input=f"flush ruleset\n{table if rule else ''}\n",
                   text=True, check=True)


def link_of(paddock, name):
    drivers = json.loads(paddock.ctl("status"))["drivers"]
    return next(one for one in drivers if one["driver"] == name)


def late_percent(paddock, what, drive):
    before = json.loads(paddock.ctl("status"))
    drive()
    after = json.loads(paddock.ctl("status"))
    late, controls = (after[name] - before[name] for name in ("late_controls", "controls"))
    print(f"{what}: {late} late controls in {controls}, {100 * late / controls:.3f}%;",
          f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} processors", flush=True)
    return 100 * late / controls


def await_move(paddock, cause):
    """The driver changes route, and is never dropped."""
    moves, handshakes = paddock.figure("address_changes"), paddock.figure("handshakes")
    cause()
    wait_until("a change of address", lambda: paddock.figure("address_changes") > moves)
    assert paddock.figure("handshakes") == handshakes


def on_the_channel(player, paddock):
    player.open(f"{paddock.site}/play?room=hotlap&name=red&autopilot=1")
    player.wait_to_show("driving")
    wait_until("a data channel", lambda: paddock.figure("address_changes") == 1)
    time.sleep(5)
    percent = late_percent(paddock, "data channel", lambda: time.sleep(MEASURED_S))
    link = link_of(paddock, "red")
    print(f"the server measures {link['delay_ms']} ms and {link['loss_percent']}% loss")
    assert link["delay_ms"] >= 100 and link["loss_percent"] > 0, "the link is too good"
    assert paddock.figure("address_changes") == 1, "the channel did not last"
    return percent


def through_faults(paddock):
    def lose_socket():
        block("udp dport 7450 drop; tcp dport 7450 reject with tcp reset")
        time.sleep(1)
        block("udp dport 7450 drop")

    late_percent(paddock, "losing the channel",
                 lambda: await_move(paddock, lambda: block("udp dport 7450 drop")))
    await_move(paddock, block)
    assert paddock.figure("data_channels") == 1
    await_move(paddock, lambda: block("udp dport 7450 drop"))
    await_move(paddock, lose_socket)


def without_udp(player, paddock):
    player.open("about:blank")
    block("meta l4proto udp drop")
    player.open(f"{paddock.site}/play?room=race&name=red&autopilot=1")
    player.wait_to_show("driving")
    query = "SELECT status FROM race_results WHERE driver = 'red'"
    late_percent(paddock, "a race on the WebSocket",
                 lambda: wait_until("the result", lambda: paddock.rows(query)))
    assert paddock.rows(query) == [("finished",)]
    assert paddock.figure("data_channels") == 0


def main():
    paddock = Paddock(sys.argv[1], Path(sys.argv[2]))
    player = ChromiumPlayer(paddock.work / "profile")
    try:
        player.resize(320, 240)
        percent = on_the_channel(player, paddock)
        through_faults(paddock)
        without_udp(player, paddock)
    finally:
        player.close()
    assert percent < MOST_LATE_PERCENT


main()
