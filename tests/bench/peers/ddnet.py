"""usage: ddnet.py PLAYERS SECONDS

What Debian's DDNet server costs with moving players, each on its own socket. compare.sh runs it.
"""
import selectors
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ddnet_protocol import Player, huffman_tree

SERVER, PORT = Path("/usr/games/DDNet-Server"), 8303
INPUTS_PER_S = 25  # The least that the game sends.
SETTINGS = ["sv_register 0", "bindaddr 127.0.0.1", "sv_ipv4only 1", f"sv_port {PORT}", "sv_map dm1",
            "sv_max_clients 64", "sv_max_clients_per_ip 64", "sv_connlimit 100"]


def play(players: list[Player], seconds: float) -> None:
    """Inputs are spread evenly over time, as separate clients would send them."""
    selector = selectors.SelectSelector()
    for player in players:
        selector.register(player.socket, selectors.EVENT_READ, player)
    start_s, sent, gap_s = time.monotonic(), 0, 1 / INPUTS_PER_S / len(players)
    while (now_s := time.monotonic()) < start_s + seconds:
        while start_s + sent * gap_s <= now_s:
            players[sent % len(players)].send_input(now_s)
            sent += 1
        for key, _ in selector.select(start_s + sent * gap_s - now_s):
            key.data.receive()


def cpu_ns(process: Path) -> int:
    return sum(int(path.read_text().split()[0]) for path in process.glob("task/*/schedstat"))


def measure(process: Path, count: int, seconds: int) -> None:
    tree = huffman_tree(SERVER)
    while f":{PORT:04X} " not in Path("/proc/net/udp").read_text():
        time.sleep(0.1)
    players = [Player(number, tree, PORT) for number in range(count)]
    play(players, 6)
    if any(player.tick < 0 for player in players):
        sys.exit("not every player joined DDNet")
    for player in players:
        player.counted.clear()
    began_s, began_ns = time.monotonic(), cpu_ns(process)
    play(players, seconds)
    player_s, used_ns = (time.monotonic() - began_s) * count, cpu_ns(process) - began_ns
    resident_kb = int((process / "status").read_text().split("VmRSS:")[1].split()[0])
    print(f"cars={count} cpu_us_per_car_s={used_ns / 1e3 / player_s:.0f}",
          f"resident_mb={resident_kb * 1.024 / 1000:.1f}",
          *(f"{name}={sum(player.counted[name] for player in players) / player_s:.0f}"
            for name in ("down_b_s", "up_b_s", "out_hz", "in_hz")))


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run DDNet only in a network namespace that has nothing but loopback")
    count, seconds = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(
            [str(SERVER), *SETTINGS], cwd=home, env={"HOME": home},
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            measure(Path(f"/proc/{server.pid}"), count, seconds)
        finally:
            server.kill()


main()
