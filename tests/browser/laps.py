"""Visits that set a lap: in each browser, by touch and through a proxy."""

from browsers import wait_until
from paddock import photograph

MOST_DOWNLOAD_BYTES = 750_000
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
    player.type("Sés")
    player.type("amx")
    player.tap("Backspace")
    player.type("e")
    photograph(player, "phone-password")
    player.tap("Enter")
    player.wait_to_show("driving")
