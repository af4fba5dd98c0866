"""Listens to /api/events with a crowd, some of which never read, until the file `enough` appears.
Then the stalled ones read too. Prints how late the events were, and fails unless all got all."""
import datetime
import json
import os
import selectors
import socket
import sys
import time

port, proxy_port, count, stalled_count = map(int, sys.argv[1:])


def connect(to_port, path, stalls=False):
    link = socket.socket()
    if stalls:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    link.settimeout(30)
    link.connect(("127.0.0.1", to_port))
    link.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    greeting = b""
    while not greeting.endswith(b"\n\n"):
        greeting += link.recv(1) or sys.exit(f"refused: {greeting!r}")
    return link


stalled = [connect(port, "/api/events", True) for _ in range(stalled_count)]
proxied = connect(proxy_port, "/racing/api/events")
readers = [connect(port, "/api/events") for _ in range(count - stalled_count - 1)]
heard = {link: bytearray() for link in [*stalled, proxied, *readers]}
# The last to connect is the last to be served.
delays_ms = {readers[-1]: [], proxied: []}
selector = selectors.DefaultSelector()
for link in [proxied, *readers]:
    selector.register(link, selectors.EVENT_READ)
open("listening", "w").close()


def events_in(text):
    return [line[6:] for line in bytes(text).split(b"\n")[:-1] if line.startswith(b"data: ")]


def hear(wait_s):
    ready = selector.select(wait_s)
    for key, _ in ready:
        link = key.fileobj
        line_start = heard[link].rfind(b"\n") + 1
        heard[link] += link.recv(65536) or sys.exit("a stream was closed")
        for event in events_in(heard[link][line_start:]) if link in delays_ms else []:
            happened = datetime.datetime.fromisoformat(json.loads(event)["at"]).timestamp()
            delays_ms[link].append(round((time.time() - happened) * 1000))
    return ready


while not os.path.exists("enough"):
    hear(0.2)
for link in stalled:
    selector.register(link, selectors.EVENT_READ)
while hear(3):
    pass
expected = events_in(heard[proxied])
assert all(events_in(text) == expected for text in heard.values()), "the listeners disagree"
assert len(heard[proxied]) > 65536, "too little was sent to stall anybody"
print(f"{count} listeners each got {len(expected)} events, {len(heard[proxied])} bytes")
for name, delays in zip(["direct", "through nginx"], map(sorted, delays_ms.values())):
    print(f"delay {name}: median {delays[len(delays) // 2]} ms, "
          f"99% {delays[len(delays) * 99 // 100]} ms, worst {delays[-1]} ms")
sys.exit("an event took over 250 ms" if max(map(max, delays_ms.values())) > 250 else 0)
