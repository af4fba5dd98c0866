"""usage: switch.py PORT...

An Ethernet switch with faults, since not every kernel has netem. The host on the Nth port has a MAC
address that ends in N. A line "PORT STATE" on standard input makes that link sound, slow (150 ms
each way), cut, or deaf: its host is heard but hears nothing."""
import heapq
import itertools
import select
import socket
import sys
import time

SLOW_S = 0.15
EVERY_PROTOCOL, SOL_PACKET, PACKET_VNET_HDR = 3, 263, 15
# The header carries a frame's unfinished checksum and segmentation from one port to the next.
HEADER_BYTES = 10


def open_port(name):
    port = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    port.setsockopt(SOL_PACKET, PACKET_VNET_HDR, 1)
    port.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    port.bind((name, EVERY_PROTOCOL))
    return port


def carry(source, frame):
    address = frame[HEADER_BYTES:HEADER_BYTES + 6]
    is_broadcast = address[0] & 1
    for target in ports if is_broadcast else ports[address[5] - 1:address[5]]:
        if target is source or states[source] == "cut" or states[target] in ("cut", "deaf"):
            continue
        delay_s = SLOW_S if "slow" in (states[source], states[target]) else 0
        heapq.heappush(on_the_way, (time.monotonic() + delay_s, next(order), target, frame))


names = sys.argv[1:]
ports = [open_port(name) for name in names]
states = dict.fromkeys(ports, "sound")
on_the_way, order = [], itertools.count()
commands = open(0, "rb", buffering=0)
while True:
    wait_s = max(0, on_the_way[0][0] - time.monotonic()) if on_the_way else None
    for ready in select.select([commands, *ports], [], [], wait_s)[0]:
        if ready is commands:
            name, state = commands.readline().decode().split()
            states[ports[names.index(name)]] = state
        else:
            carry(ready, ready.recv(1 << 17))
    while on_the_way and on_the_way[0][0] <= time.monotonic():
        _, _, target, frame = heapq.heappop(on_the_way)
        target.send(frame)
