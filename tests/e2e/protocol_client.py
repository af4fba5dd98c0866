"""A client written from docs/protocol.md and proto/ alone, to show that they are enough.

usage: protocol_client.py HOST:PORT RIVALS

It joins, drives and decodes the room. A second connection watches and never acknowledges a
snapshot, so its frames have no baseline: the two must agree on every car.
"""

import math
import socket
import sys
import time
from typing import Optional

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.exceptions.decrypt import DecryptFailedException
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.XX import XXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState
from proto import race_pb2, wire_pb2

Car = dict[str, int]
Frame = dict[int, Car]
SHORT = 2**14
# Each value's bits; negative where it is signed.
ROWS = {"turn": -8, "gain": -6, "climb": -7, "slip": -8, "steer": -4, "flags": 7,
        "speed": 10, "course": 10, "x": -20, "y": -16, "z": -20}


class Bits:
    def __init__(self, data: bytes) -> None:
        self.left = "".join(f"{byte:08b}" for byte in data)

    def u(self, count: int) -> int:
        taken, self.left = self.left[:count], self.left[count:]
        return int(taken, 2)

    def g(self, order: int) -> int:
        return self.u(2 * self.left.index("1") + order + 1) - 2**order

    def s(self, order: int) -> int:
        value = self.g(order)
        return -(value + 1) // 2 if value % 2 else value // 2


def wrap(value: int, bits: int) -> int:
    lowest = -(1 << (-bits - 1)) if bits < 0 else 0
    return (value - lowest) % (1 << abs(bits)) + lowest


def sine(angle: int) -> int:
    arch = ((angle & 511) * (512 - (angle & 511))) >> 4
    value = (arch * (3174 + ((922 * arch) >> 12))) >> 12
    return -value if angle & 512 else value


def predicted_change(name: str, old: Car, new: Car, age: int) -> int:
    if name == "speed":
        return ((old["gain"] + new["gain"]) * age * 13107 + 32768) >> 16
    if name == "course":
        return ((old["turn"] + new["turn"]) * age * 8344 + 32768) >> 16
    if name not in ("x", "y", "z"):
        return 0
    way = old["course"] + (wrap(new["course"] - old["course"], -10) >> 1)
    gone = ((old["speed"] + new["speed"]) * age * 1638) >> 10
    if name == "y":
        return (gone * (old["climb"] + new["climb"]) + 1024) >> 11
    return (gone * sine(way + 256 if name == "z" else way) + 32768) >> 16


def decode_cars(data: bytes, tick: int, frames: dict[int, Frame]) -> tuple[int, Frame]:
    bits = Bits(data)
    age = bits.u(4)
    baseline = frames[(tick - 3 * age) % 2**32] if age else {}
    seats = sorted(baseline)
    if bits.u(1):
        mask = bits.u(32)
        seats = [seat for seat in range(32) if mask >> seat & 1]
    codings = {name: bits.g(1) for name in ROWS}
    frame: Frame = {}
    for seat in seats:
        old = baseline.get(seat, dict.fromkeys(ROWS, 0))
        new = frame[seat] = {}
        for name, width in ROWS.items():
            difference = bits.s(codings[name] - 1) if codings[name] else 0
            new[name] = wrap(old[name] + predicted_change(name, old, new, age) + difference, width)
    return age, frame


def encode_controls(count: int, steer: int, throttle: int, gear: int) -> bytes:
    """The same control for `count` ticks."""
    bits = f"{count - 1:05b}{steer + 512:010b}{throttle:08b}{0:08b}{(gear + 1) * 8:06b}"
    bits += "0" * (count - 1)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


class Link:
    """The handshake and sealing."""

    def __init__(self, address: tuple[str, int]) -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(address)
        self.socket.settimeout(0.1)
        noise = HandshakeState(
            SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()), X25519DH())
        noise.initialize(XXHandshakePattern(), True, b"chicane 1", s=X25519DH().generate_keypair())
        first, third = bytearray(), bytearray()
        noise.write_message(b"", first)
        hello = b"\x01\x01" + first
        cookie = self.ask(hello + bytes(16), 2)[9:]
        noise.read_message(self.ask(hello + cookie, 4)[9:], bytearray())
        self.sealer, self.opener = noise.write_message(b"", third)
        verdict = self.opener.decrypt_with_ad(b"\x06", self.ask(b"\x05" + first[:8] + third, 6)[1:])
        if verdict[0] != wire_pb2.CLOSING_NONE:
            sys.exit(f"refused: {wire_pb2.Closing.Name(verdict[0])}")
        self.id = verdict[1:]
        self.sent = self.highest = 0
        self.seen = {0}
        self.socket.setblocking(False)

    def ask(self, question: bytes, kind: int) -> bytes:
        for _ in range(100):
            self.socket.send(question)
            try:
                while (answer := self.socket.recv(1200))[0] != kind:
                    pass
                return answer
            except TimeoutError:
                pass
        sys.exit("no answer")

    def send(self, message: bytes) -> None:
        self.sent += 1
        header = (0x8000 | self.sent % SHORT).to_bytes(2, "big") + self.id
        self.sealer.set_nonce(self.sent)
        self.socket.send(header + self.sealer.encrypt_with_ad(header, message))

    def receive(self) -> Optional[bytes]:
        while True:
            try:
                datagram = self.socket.recv(1200)
                oldest = max(self.highest - 63, 0)
                counter = oldest + (int.from_bytes(datagram[:2], "big") - oldest) % SHORT
                if datagram[0] & 0x80 and counter not in self.seen:
                    self.opener.set_nonce(counter)
                    message = self.opener.decrypt_with_ad(datagram[:2], datagram[2:])
                    self.seen.add(counter)
                    self.highest = max(self.highest, counter)
                    return message
            except DecryptFailedException:
                pass
            except BlockingIOError:
                return None


class Client:
    def __init__(self, address: tuple[str, int], name: str, drives: bool) -> None:
        self.link = Link(address)
        self.drives = drives
        self.requests, self.acknowledged = b"", 0
        self.events, self.read = b"", 0
        self.tick: Optional[int] = None
        self.seat: Optional[int] = None
        self.frames: dict[int, Frame] = {}
        self.with_baseline = 0
        self.request(join=race_pb2.Join(name=name, spectate=not drives))

    def request(self, **kind: object) -> None:
        packed = race_pb2.Request(**kind).SerializeToString()
        self.requests += len(packed).to_bytes(3, "big") + packed

    def take_piece(self, offset: int, piece: bytes) -> None:
        if offset <= len(self.events):
            self.events += piece[len(self.events) - offset:]
        while len(self.events) >= (
                end := self.read + 3 + int.from_bytes(self.events[self.read:self.read + 3], "big")):
            event = race_pb2.Event.FromString(self.events[self.read + 3:end])
            self.read = end
            if event.HasField("track"):
                self.request(ready=race_pb2.Ready(digest=event.track.digest))
            elif event.HasField("seat") and event.seat.role == race_pb2.Seat.DRIVING:
                self.seat = event.seat.seat
            elif event.HasField("refusal"):
                sys.exit(f"refused: {event.refusal.text}")

    def take_snapshot(self, message: wire_pb2.ServerMessage) -> None:
        if message.HasField("tick_high"):
            tick = message.tick_high * SHORT + message.tick
        else:
            tick = (self.tick + wrap(message.tick - self.tick, -14)) % 2**32
        if self.tick is not None and wrap(tick - self.tick, -32) <= 0:
            return
        self.tick = tick
        if message.HasField("cars"):
            age, self.frames[tick] = decode_cars(message.cars, tick, self.frames)
            self.with_baseline += age > 0

    def update(self) -> None:
        while (plain := self.link.receive()) is not None:
            message = wire_pb2.ServerMessage.FromString(plain)
            if message.HasField("closing"):
                sys.exit(f"closed: {wire_pb2.Closing.Name(message.closing)}")
            if message.received:
                self.acknowledged = max(self.acknowledged, message.received[0])
            self.take_piece(message.stream_offset, message.stream)
            if message.HasField("tick"):
                self.take_snapshot(message)

        out = wire_pb2.ClientMessage(received=[len(self.events)])
        if self.acknowledged < len(self.requests):
            out.stream, out.stream_offset = self.requests[self.acknowledged:], self.acknowledged
        if self.drives and self.tick is not None:
            out.snapshot = self.tick % SHORT
            out.tick = (self.tick + 12) % SHORT
            out.controls = encode_controls(12, steer=0, throttle=200, gear=1)
        self.link.send(out.SerializeToString())

    def leave(self) -> None:
        self.link.send(wire_pb2.ClientMessage(closing=wire_pb2.CLOSING_LEFT).SerializeToString())


def travelled_m(frames: dict[int, Frame], seat: int) -> float:
    places = [(frame[seat]["x"], frame[seat]["z"]) for frame in frames.values() if seat in frame]
    return math.dist(places[0], places[-1]) / 16


def main(server: str, rivals: int) -> None:
    host, port = server.rsplit(":", 1)
    driver = Client((host, int(port)), "python", drives=True)
    watcher = Client((host, int(port)), "python watcher", drives=False)
    deadline = time.monotonic() + 30
    while len(shared := driver.frames.keys() & watcher.frames.keys()) < 100:
        assert time.monotonic() < deadline, "too few snapshots"
        driver.update()
        watcher.update()
        time.sleep(1 / 30)
    driver.leave()
    watcher.leave()

    assert driver.with_baseline > 80 and watcher.with_baseline == 0
    assert all(driver.frames[tick] == watcher.frames[tick] for tick in shared)
    last = driver.frames[driver.tick]
    assert driver.seat in last and len(last) == rivals + 1
    for seat, car in last.items():
        print(f"{'own  ' if seat == driver.seat else 'rival'} at {car['x'] / 16:.1f} m east, "
              f"{car['z'] / 16:.1f} m north, has gone {travelled_m(driver.frames, seat):.0f} m")
        assert travelled_m(driver.frames, seat) > 15


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
