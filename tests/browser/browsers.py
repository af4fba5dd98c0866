"""Chromium and Firefox, worked as a player would: by keys and fingers that the page cannot tell
from real ones."""

import base64
import json
import socket
import subprocess
import time

from chromium import PATIENCE_S, Chromium

# For each key: Windows's number, which Chromium wants, and WebDriver's character.
KEYS = {"Backspace": (8, "\ue003"),
        "Enter": (13, "\ue006"), "Escape": (27, "\ue00c"), "ArrowLeft": (37, "\ue012"),
        "ArrowUp": (38, "\ue013"), "ArrowRight": (39, "\ue014"), "ArrowDown": (40, "\ue015")}


def wait_until(what, condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


class Player:
    """What both browsers do alike."""

    def tap(self, *keys):
        for key in keys:
            self.key(key, True)
            self.key(key, False)

    def showing(self):
        return self.value("document.body && document.body.dataset.showing")

    def wait_to_show(self, part):
        def shown():
            showing = self.showing()
            assert showing in (part, None) or showing != "broken", self.text("#fault")
            return showing == part
        wait_until(f"the page to show {part}", shown)

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r}).textContent")


class ChromiumPlayer(Player, Chromium):
    def note(self, method, event):
        # It warns of having no GPU, and of the only way to make sound over plain http.
        if method != "Log.entryAdded" or event["entry"]["level"] != "warning":
            super().note(method, event)

    def resize(self, width, height, touch=False):
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=5)
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=3 if touch else 1, mobile=touch)

    def prepare(self, script):
        self.call("Page.addScriptToEvaluateOnNewDocument", source=script)

    def value(self, script):
        try:
            return super().value(script)
        except RuntimeError as error:
            if "target navigated" not in str(error):
                raise
            return None

    def reload(self):
        self.value("window.isOld = true")
        self.call("Page.reload")
        self.wait_for("!window.isOld && document.readyState == 'complete'")

    def key(self, key, down):
        letter = key.upper()
        code, number = (key, KEYS[key][0]) if key in KEYS else (f"Key{letter}", ord(letter))
        text = key if key not in KEYS else "\r" if key == "Enter" else ""
        self.call("Input.dispatchKeyEvent", type="keyDown" if down else "keyUp", key=key, code=code,
                  windowsVirtualKeyCode=number, text=text)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def middle_of(self, selector):
        return self.value(f"""(() => {{
            const box = [...document.querySelectorAll({selector!r})]
                .map(one => one.getBoundingClientRect()).find(one => one.width);
            return {{x: box.x + box.width / 2, y: box.y + box.height / 2}}; }})()""")

    def click(self, selector):
        self.value(f"document.querySelector({selector!r}).scrollIntoView()")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      **self.middle_of(selector))

    def touch(self, *selectors):
        """Puts a finger on each, or with none lifts them all."""
        points = [{**self.middle_of(one), "id": number} for number, one in enumerate(selectors)]
        self.call("Input.dispatchTouchEvent", type="touchStart" if points else "touchEnd",
                  touchPoints=points)

    def press(self, selector):
        self.touch(selector)
        self.touch()

    def picture(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])


class FirefoxPlayer(Player):
    """Speaks Marionette, in which a message is its length, a colon and some JSON."""

    def __init__(self, profile):
        profile.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--profile", profile],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.faults = []
        self.stream = wait_until("Firefox", self.connect)
        self.receive()
        self.call("NewSession")

    @staticmethod
    def connect():
        try:
            return socket.create_connection(("127.0.0.1", 2828), PATIENCE_S).makefile("rwb")
        except ConnectionRefusedError:
            return None

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1).strip(b":"), b""))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, f"{command}: {error}"
        return result

    def value(self, script):
        return self.call("ExecuteScript", script=f"return {script}", args=[])["value"]

    def resize(self, width, height):
        self.call("SetWindowRect", width=width, height=height + 90)

    def open(self, url):
        self.call("Navigate", url=url)

    def reload(self):
        self.call("Refresh")

    def key(self, key, down):
        action = {"type": "keyDown" if down else "keyUp", "value": KEYS.get(key, (0, key))[1]}
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": [action]}])

    def type(self, text):
        self.tap(*text)

    def picture(self):
        return base64.b64decode(self.call("TakeScreenshot", full=False, hash=False)["value"])

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE_S)
