"""usage: visits.py ADDRESS FOLDER VISIT...    Each visit is a newcomer's, in a fresh browser."""

import sys
import time
from pathlib import Path

from browsers import ChromiumPlayer, FirefoxPlayer, wait_until
from paddock import Paddock, photograph

MOST_DOWNLOAD_BYTES = 750_000
LEAST_SCENE_PNG_BYTES = 30_000  # A blank page takes far less.
# On the ring, the steering aid makes a lap of these two.
LAP_KEYS = "ArrowUp", "ArrowLeft"


def lap_by_keys(player, paddock, name):
    player.wait_to_show("driving")
    for key in LAP_KEYS:
        player.key(key, True)
    lap = paddock.next_lap(name)
    photograph(player, f"keys-{name}")
    for key in LAP_KEYS:
        player.key(key, False)
    return lap


def lap_twice(player, paddock, name):
    """A name with a lap belongs to its key, so only the same driver can set another."""
    lap = lap_by_keys(player, paddock, name)
    wait_until("a data channel", lambda: paddock.figure("data_channels") == 1)
    player.reload()
    lap_by_keys(player, paddock, name)
    return lap


def fill_in_form(player, name):
    player.wait_to_show("start")
    photograph(player, f"start-{name}")
    player.type(name)
    player.tap("Enter")


def check_download(player, site):
    loads = player.value("""['navigation', 'resource'].flatMap(
        kind => performance.getEntriesByType(kind)).map(one => [one.name, one.transferSize])""")
    total = sum(size for _, size in loads)
    print(f"  the download is {total} bytes")
    assert any(url.endswith("game.wasm") and size for url, size in loads), loads
    assert total <= MOST_DOWNLOAD_BYTES
    assert all(url.startswith(site) for url in player.requested), player.requested


def chromium(player, paddock):
    player.open(f"{paddock.site}/play?room=hotlap&name=Zoë")
    player.wait_to_show("driving")
    check_download(player, paddock.site)
    lap = lap_twice(player, paddock, "Zoë")
    player.open(f"{paddock.site}/play?lap={lap}")
    player.wait_to_show("watching")
    photograph(player, "lap")


def firefox(player, paddock):
    player.open(f"{paddock.site}/play")
    fill_in_form(player, "fox")
    lap_twice(player, paddock, "fox")


def nginx(player, paddock):
    site = f"http://{paddock.address}:8080/racing"
    player.open(f"{site}/play?room=hotlap")
    fill_in_form(player, "proxied")
    player.wait_to_show("driving")
    check_download(player, site)
    lap = lap_twice(player, paddock, "proxied")
    player.open(f"{site}/play?lap={lap}")
    player.wait_to_show("watching")


def lap_by_touch(player, paddock, picture):
    player.wait_to_show("driving")
    player.touch("[data-action=throttle]", "[data-action=left]")
    paddock.next_lap("thumbs")
    photograph(player, picture)
    player.touch()


def phone(player, paddock):
    player.resize(390, 844, touch=True)
    player.open(f"{paddock.site}/play")
    player.wait_to_show("start")
    player.value("document.querySelector('#name').select()")
    player.type("thumbs")
    photograph(player, "phone-start")
    player.press("#race")
    lap_by_touch(player, paddock, "phone-upright")
    player.resize(844, 390, touch=True)
    player.reload()
    lap_by_touch(player, paddock, "phone-sideways")

    player.open(f"{paddock.site}/play?name=thumbs&room=private")
    player.wait_to_show("typing")
    player.press("#show-keyboard")
    player.wait_for("document.activeElement.id == 'typing'")
    player.type("Sésamx")
    player.tap("Backspace")
    player.type("e")
    photograph(player, "phone-password")
    player.tap("Enter")
    player.wait_to_show("driving")


def graphics(player, paddock):
    """WebGL is taken once its driver claims a GPU, and outlives the loss of its context."""
    context = "document.querySelector('#canvas').getContext('webgl2')"

    def wait_for_picture(name):
        wait_until("a picture", lambda: len(player.picture()) > LEAST_SCENE_PNG_BYTES)
        photograph(player, name)

    player.open(f"{paddock.site}/play?room=hotlap&name=Юля")
    player.wait_to_show("driving")
    wait_for_picture("software")
    assert not player.value(f"!!{context}"), "WebGL was taken with no GPU"

    player.call("Page.addScriptToEvaluateOnNewDocument", source="""{
        const calls = WebGL2RenderingContext.prototype, real = calls.getParameter;
        const UNMASKED_RENDERER = 0x9246;
        calls.getParameter = function (which) {
            return which == UNMASKED_RENDERER ? 'A GPU' : real.call(this, which); }; }""")
    player.open(f"{paddock.site}/play?room=hotlap&name=Ζωή")
    player.wait_to_show("driving")
    wait_for_picture("webgl")
    assert player.value(f"{context}.getError()") == 0
    player.value(f"void (window.loser = {context}.getExtension('WEBGL_lose_context'))")
    player.value("loser.loseContext()")
    wait_until("the picture to go", lambda: len(player.picture()) < LEAST_SCENE_PNG_BYTES)
    player.resize(640, 360)
    player.picture()
    player.value("loser.restoreContext()")
    wait_for_picture("webgl-restored")
    assert player.showing() == "driving"


def main(address, work, *visits):
    paddock = Paddock(address, Path(work))
    for visit in visits:
        print(visit, flush=True)
        started = time.monotonic()
        kind = FirefoxPlayer if visit == "firefox" else ChromiumPlayer
        player = kind(paddock.work / visit)
        try:
            player.resize(480, 360)
            globals()[visit](player, paddock)
            assert not player.faults, player.faults
        except Exception:
            print(player.faults)
            photograph(player, "failure")
            raise
        finally:
            player.close()
        print(f"  passed in {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
