"""Visits that try the rest of the page."""

import os
import statistics
import subprocess
import time

from browsers import ChromiumPlayer, wait_until
from laps import fill_in_form, lap_by_keys
from paddock import photograph

LONGER_THAN_A_TIMEOUT_S = 18
LEAST_SCENE_PNG_BYTES = 30_000  # A blank page takes far less.

A_PAD = """
    window.pad = {id: 'pad', index: 0, connected: true, mapping: 'standard', timestamp: 0,
        axes: [0, 0, 0, 0], buttons: Array.from({length: 17}, () => ({pressed: false, value: 0}))};
    navigator.getGamepads = () => [{...pad, timestamp: performance.now()}];"""
AN_EAR = """{
    const create = AudioContext.prototype.createScriptProcessor;
    AudioContext.prototype.createScriptProcessor = function (...sizes) {
        const node = create.apply(this, sizes);
        setTimeout(() => node.addEventListener('audioprocess',
            event => window.loudness = Math.max(...event.outputBuffer.getChannelData(0))));
        return node;
    }}"""
A_STOPWATCH = """new MutationObserver(() => {
    if (document.body && document.body.dataset.showing == 'driving')
        requestAnimationFrame(() => window.drivingMs = window.drivingMs || performance.now());
    }).observe(document, {subtree: true, attributes: true})"""


def join(player, paddock, name, more=""):
    player.open(f"{paddock.site}/play?room=hotlap&name={name}{more}")
    player.wait_to_show("driving")


def quit_game(player):
    player.tap("Escape", "ArrowUp", "Enter")
    player.wait_to_show("start")


def is_moving(player):
    before = player.picture()
    time.sleep(1)
    return player.picture() != before


def first_visit(_, paddock):
    """Prints how long a browser that has never been here takes to show the car on the track."""
    times_ms, cpu_ms = [], []
    for number in range(5):
        player = ChromiumPlayer(paddock.work / f"first-{number}")
        try:
            player.resize(1280, 720)
            player.prepare(A_STOPWATCH)
            player.call("Performance.enable")
            time.sleep(3)  # For the browser to finish starting.
            player.open(f"http://127.0.0.1:7450/play?name=first{number}")
            player.wait_for("window.drivingMs")
            metrics = player.call("Performance.getMetrics")["metrics"]
            used_s = next(one["value"] for one in metrics if one["name"] == "ProcessTime")
            cpu_ms.append(round(used_s * 1000))
            times_ms.append(round(player.value("drivingMs")))
        finally:
            player.close()
    print(f"  on track in {statistics.median(times_ms)} ms, the median of {times_ms}")
    print(f"  the page's process had used {statistics.median(cpu_ms)} ms of CPU, of {cpu_ms}")


def pad_and_sound(player, paddock):
    player.prepare(A_PAD + AN_EAR)
    join(player, paddock, "padder")
    player.value("pad.buttons[7] = {pressed: true, value: 1}; pad.axes[0] = -0.5")
    wait_until("the trigger to move the car", lambda: paddock.speed("padder") > 5)
    player.tap("ArrowUp")  # A page may make sound only after a key or a click.
    player.wait_for("window.loudness > 0.01")
    quit_game(player)
    player.wait_for("window.loudness < 0.0001")


def hidden_tab(player, paddock):
    join(player, paddock, "absent")
    player.key("ArrowUp", True)
    player.key("ArrowLeft", True)
    wait_until("the car to move", lambda: paddock.speed("absent") > 10)
    player.call("Target.createTarget", url="about:blank")
    player.wait_for("document.hidden")
    time.sleep(LONGER_THAN_A_TIMEOUT_S)
    wait_until("the car to stop", lambda: abs(paddock.speed("absent")) < 1)
    assert "absent dropped out" not in paddock.log()

    player.call("Page.setWebLifecycleState", state="frozen")
    wait_until("the server to give up", lambda: "absent dropped out" in paddock.log())
    player.call("Page.setWebLifecycleState", state="active")
    player.call("Page.bringToFront")
    player.call("Emulation.setFocusEmulationEnabled", enabled=True)
    woken = time.monotonic()
    wait_until("the driver to come back", lambda: "absent is back" in paddock.log())
    print(f"  back after {time.monotonic() - woken:.1f} s")
    player.tap("ArrowUp", "ArrowLeft")
    lap_by_keys(player, paddock, "absent")
    player.faults.clear()  # The lost WebSocket is reported.


def desktop(paddock, *words):
    subprocess.run(["chicane", *words], check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "XDG_DATA_HOME": str(paddock.work / "desktop")})


def load_key(player, path):
    player.value("document.querySelector('#key-news').textContent = ''")
    picker = player.call("Runtime.evaluate", expression="document.querySelector('#key-file')")
    player.call("DOM.setFileInputFiles", files=[str(path)], objectId=picker["result"]["objectId"])
    return wait_until("news of the key", lambda: player.text("#key-news"))


def carried_key(player, paddock):
    """From the browser to the desktop game, and from there to a browser that has lost it."""
    join(player, paddock, "nomad")
    lap_by_keys(player, paddock, "nomad")
    quit_game(player)
    player.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(paddock.work))
    player.click("summary")
    player.click("#save-key")
    saved, exported = paddock.work / "nomad.key", paddock.work / "exported.key"
    wait_until("the download", saved.exists)
    photograph(player, "key-saved")
    desktop(paddock, "--name", "nomad", "--import-key", saved)
    desktop(paddock, "--name", "nomad", "--export-key", exported)

    player.open(f"{paddock.site}/")
    player.value("localStorage.clear()")
    player.open(f"{paddock.site}/play?name=nomad")
    player.wait_to_show("typing")
    photograph(player, "name-taken")
    player.tap("Backspace", "Enter")
    player.wait_for("history.state.name == 'noma'")
    player.open(f"{paddock.site}/play?name=nomad&room=hotlap")
    player.wait_to_show("typing")
    player.open(f"{paddock.site}/play?room=hotlap")
    player.wait_to_show("start")
    assert "key ring.csv is damaged" in load_key(player, paddock.work / "ring.csv")
    exported.write_bytes(b"\xef\xbb\xbf" + exported.read_bytes().replace(b"\n", b"\r\n"))
    assert load_key(player, exported) == "nomad now drives with that key."
    player.click("#race")
    lap_by_keys(player, paddock, "nomad")


def stored(player):
    return player.value("({...localStorage})")


def settings(player, paddock):
    """What is changed in a race lasts, and a resize is followed."""
    join(player, paddock, "settled")
    lap_by_keys(player, paddock, "settled")
    player.tap("c")
    player.wait_for("localStorage['/chicane/game.ini'].includes('camera = 1')")
    player.open(f"{paddock.site}/")
    before = stored(player)
    assert any(path.endswith(".best") for path in before), list(before)
    player.value("localStorage['/chicane/game.ini'] = "
                 "localStorage['/chicane/game.ini'].replace('renderer = 0', 'renderer = 1')")
    player.open(f"{paddock.site}/play?room=hotlap")
    player.wait_to_show("start")
    assert player.value("document.querySelector('#name').value") == "settled"
    player.tap("Enter")
    player.wait_to_show("driving")
    assert player.value("!!canvas.getContext('webgl2')")
    for width, height in (640, 300), (330, 500):
        player.resize(width, height)
        player.wait_for(f"canvas.width == {width} && canvas.height == {height}")
    photograph(player, "settings-kept")
    quit_game(player)
    after = stored(player)
    assert "camera = 1" in after.pop("/chicane/game.ini")
    assert after.items() <= before.items()


def watching(player, paddock):
    player.open(f"{paddock.site}/play?room=hotlap&spectate=1")
    player.wait_to_show("watching")
    wait_until("a spectator", lambda: paddock.room()["spectators"] == 1)
    photograph(player, "spectating")
    player.open(f"{paddock.site}/play?room=sprint&name=robot&autopilot=1")
    query = "SELECT race_id FROM race_results WHERE driver = 'robot' AND status = 'finished'"
    (race,), = wait_until("a result", lambda: paddock.rows(f"{query} LIMIT 1"))
    assert not paddock.laps("robot")
    for at_ms, moving in (3000, True), (10**12, False):
        player.open(f"{paddock.site}/play?race={race}&at={at_ms}")
        player.wait_to_show("watching")
        photograph(player, f"race-at-{at_ms}")
        assert is_moving(player) == moving


def mistakes(player, paddock):
    for query, part, words in [
        ("lap=99999", "broken", "no recording of lap 99999"),
        ("race=<b>", "broken", '"race" should be a whole number, not "<b>"'),
        ("race=1&lap=1", "broken", "both a race and a lap"),
        ("name=" + "Ж" * 17, "broken", "name in this link is too long"),
        ("room=nowhere&name=lost&autopilot=1", "start", "nowhere"),
    ]:
        player.open(f"{paddock.site}/play?{query}")
        player.wait_to_show(part)
        assert words in player.text("#fault"), player.text("#fault")
    photograph(player, "mistake")

    for lost in "*/game.wasm", "*/touch.js":
        player.call("Network.setBlockedURLs", urls=[lost])
        player.open(f"{paddock.site}/play")
        player.wait_to_show("broken")
        assert "Reload the page" in player.text("#fault")
    player.call("Network.setBlockedURLs", urls=[])
    player.faults.clear()  # Those are failed loads.

    player.prepare("Storage.prototype.setItem = () => { throw new Error('full'); }")
    player.open(f"{paddock.site}/play?room=hotlap")
    fill_in_form(player, "forgetful")
    player.wait_to_show("driving")
    player.wait_for("!document.querySelector('#unsaved').hidden")
    photograph(player, "unsaved")


def wrong_room(player, paddock):
    """From a link to no room, by the list, to a room whose password can be typed at once."""
    player.open(f"{paddock.site}/play?room=nowhere&name=astray")
    third_row = "ArrowDown", "ArrowDown", "Enter"
    for keys in ["Enter"], third_row:
        player.wait_to_show("menu")
        time.sleep(3)  # For the server's answer, which only the picture shows.
        player.tap(*keys)
    player.wait_to_show("typing")
    photograph(player, "password")
    player.tap(*third_row)  # Back to the list, where the cursor is still on that room.
    player.wait_to_show("menu")
    player.tap("Enter")
    player.wait_to_show("typing")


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

    player.prepare("""{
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


def menus(player, paddock):
    """Chat, full screen, a dropped course, and the way from the first menu to the rooms."""
    join(player, paddock, "chatty")
    player.tap("t")
    player.wait_to_show("typing")
    player.tap("h", "i")
    photograph(player, "chat")
    player.tap("Enter")
    player.wait_to_show("driving")
    quit_game(player)

    player.click("[value=menu]")
    player.wait_to_show("menu")
    photograph(player, "main-menu")
    course = paddock.work / "dropped.course"
    paddock.ctl("track", "export", paddock.work / "ring.csv", "--output", course)
    for kind in "dragEnter", "dragOver", "drop":
        player.call("Input.dispatchDragEvent", type=kind, x=100, y=100,
                    data={"items": [], "files": [str(course)], "dragOperationsMask": 1})
    time.sleep(2)
    photograph(player, "dropped")
    player.tap("Enter")
    player.wait_to_show("driving")
    quit_game(player)

    player.click("[value=menu]")
    player.wait_to_show("menu")
    player.tap("ArrowUp", "ArrowUp", "Enter", *["ArrowUp"] * 3, "Enter")
    player.wait_for("!!document.fullscreenElement")
    photograph(player, "options")
    player.value("void document.exitFullscreen()")
    player.wait_for("localStorage['/chicane/game.ini'].includes('fullscreen = 0')")
    player.tap("Escape", "ArrowDown", "ArrowDown", "Enter")
    wait_until("a connection", lambda: paddock.figure("browsers") == 1)
    time.sleep(1)
    photograph(player, "rooms")
