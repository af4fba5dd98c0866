"""Just enough of DDNet's protocol for a player to join and move."""
import hashlib
import math
import random
import socket
import struct
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Union

CONTROL, COMPRESSED = 0x10, 0x80
ACCEPTED, CLOSED = 2, 4
INFO, MAP_CHANGE, CON_READY, READY, ENTER_GAME, INPUT = 1, 2, 4, 14, 15, 16
SNAPSHOTS = (5, 6, 7)
READY_TO_ENTER, START_INFO = 8, 20
END_SYMBOL = 256

Tree = Union[int, tuple["Tree", "Tree"]]


def huffman_tree(server: Path) -> Tree:
    """The protocol's fixed code, from the symbols' weights in the installed server."""
    image = server.read_bytes()
    at = image.index(struct.pack("<3I", 1 << 30, 4545, 2657))
    weights = struct.unpack_from("<256I", image, at) + (1,)
    nodes: list[tuple[int, Tree]] = [(weight, symbol) for symbol, weight in enumerate(weights)]
    while len(nodes) > 1:
        nodes.sort(key=lambda node: -node[0])
        zero, one = nodes.pop(), nodes.pop()
        nodes.append((zero[0] + one[0], (zero[1], one[1])))
    return nodes[0][1]


def decompress(tree: Tree, data: bytes) -> Iterator[int]:
    """Lazy, because only the first bytes of a snapshot are needed."""
    node = tree
    for byte in data:
        for bit in range(8):
            assert isinstance(node, tuple)
            node = node[byte >> bit & 1]
            if node == END_SYMBOL:
                return
            if isinstance(node, int):
                yield node
                node = tree


def ints(*values: int) -> bytes:
    out = bytearray()
    for value in values:
        sign, value = (0x40, ~value) if value < 0 else (0, value)
        out.append(sign | value & 0x3F)
        value >>= 6
        while value:
            out[-1] |= 0x80
            out.append(value & 0x7F)
            value >>= 7
    return bytes(out)


def read_uint(stream: Iterator[int]) -> int:
    byte = next(stream)
    value, shift = byte & 0x3F, 6
    while byte & 0x80:
        byte = next(stream)
        value |= (byte & 0x7F) << shift
        shift += 7
    return value


class Player:
    """It runs, jumps, hooks and aims. It acknowledges each snapshot, so that the server compresses
    the next as it does for the game, but reads only its tick."""

    def __init__(self, number: int, tree: Tree, port: int) -> None:
        self.number, self.tree, self.random = number, tree, random.Random(number)
        self.token, self.sequence, self.ack, self.tick, self.direction = b"", 0, 0, -1, 1
        self.counted: Counter[str] = Counter()
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.send_packet(CONTROL, 0, b"\1TKEN\xff\xff\xff\xff")

    def send_packet(self, flags: int, chunks: int, body: bytes) -> None:
        header = bytes((flags | self.ack >> 8, self.ack & 255, chunks))
        self.counted.update(up_b_s=self.socket.send(header + body + self.token), in_hz=1)

    def send(self, kind: int, body: bytes = b"", system: bool = True, vital: bool = True) -> None:
        body = ints(kind << 1 | system) + body
        head = [len(body) >> 4, len(body) & 15]
        if vital:
            self.sequence += 1
            head = [head[0] | 0x40, head[1], self.sequence]
        self.send_packet(0, 1, bytes(head) + body)

    def receive(self) -> None:
        data = self.socket.recv(2048)
        self.counted.update(down_b_s=len(data), out_hz=1)
        stream = decompress(self.tree, data[3:]) if data[0] & COMPRESSED else iter(data[3:])
        if data[0] & CONTROL:
            self.take_control(bytes(stream))
            return
        for remaining in range(data[2], 0, -1):
            first, second = next(stream), next(stream)
            size = (first & 0x3F) << 4 | second & 15
            sequence = (second & 0xF0) << 2 | next(stream) if first & 0x40 else None
            body = bytes(next(stream) for _ in range(size if remaining > 1 else min(size, 12)))
            if sequence is not None:
                if sequence != (self.ack + 1) % 1024:
                    continue
                self.ack = sequence
            self.take_message(iter(body))

    def take_control(self, body: bytes) -> None:
        if body[0] == CLOSED:
            raise SystemExit(f"DDNet dropped player {self.number}: {body[1:-4]!r}")
        if body[0] != ACCEPTED or self.token:
            return
        self.token = body[5:9]
        self.send_packet(CONTROL, 0, b"\3")
        space = uuid.UUID("e05ddaaa-c4e6-4cfb-b642-5d48e80c0029").bytes
        name = uuid.UUID(bytes=hashlib.md5(space + b"clientver@ddnet.tw").digest(), version=3)
        self.send(0, name.bytes + self.random.randbytes(16) + ints(16040) + b"bench\0")
        self.send(INFO, b"0.6 626fce9a778df4d4\0\0")

    def take_message(self, body: Iterator[int]) -> None:
        kind, system = divmod(read_uint(body), 2)
        if system and kind == MAP_CHANGE:
            self.send(READY)
        elif system and kind == CON_READY:
            info = b"p%d\0\0" % self.number + ints(-1) + b"default\0" + ints(0, 0, 0)
            self.send(START_INFO, info, system=False)
        elif not system and kind == READY_TO_ENTER:
            self.send(ENTER_GAME)
        elif system and kind in SNAPSHOTS:
            self.tick = read_uint(body)

    def send_input(self, now_s: float) -> None:
        if self.tick < 0:
            return
        if self.random.random() < 0.03:
            self.direction = -self.direction
        phase = now_s + self.number * 0.37
        aim = int(200 * math.sin(3 * phase)), int(200 * math.cos(3 * phase))
        jump, hook = int(phase * 2) & 1, int(phase * 1.3) & 1
        controls = ints(self.direction, *aim, jump, 0, hook, 1, 0, 0, 0)
        self.send(INPUT, ints(self.tick, self.tick + 3, 40) + controls, vital=False)
