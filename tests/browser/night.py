"""usage: night.py ADDRESS FOLDER SITE WIDTH DAEMON_PID    See night.sh. The admin's only use of a
shell is to ask for the link."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from browsers import ChromiumPlayer, wait_until
from paddock import Paddock

HOSTILE, RAMMER = "<script>", "A rammer with a very long name"
DRIVERS = ["José", HOSTILE, RAMMER]
PAGES = ["", "calendar", "round?id={round}", "race?id=1", "races", "standings", "teams", "entries",
         "team?name=%3Cscript%3EArrows", "ratings", "drivers?search=jose", "board?track=ring",
         "driver?name=" + RAMMER, "lap?id={lap}&vs={other}"]


class Admin(ChromiumPlayer):
    def look(self, name):
        """Nothing is cut off, and no name has become markup."""
        assert self.value("document.documentElement.scrollWidth") == self.width, name
        assert self.value("!document.querySelector('script:not([src])')"), name
        assert self.value("[...document.querySelectorAll('.card:not(.scrolls, .striped)')]"
                          ".every(card => card.scrollWidth <= card.clientWidth)"), name
        if "PICTURES" in os.environ:
            self.photograph(Path(os.environ["PICTURES"]) / f"{name}-{self.width}.png")

    def follow(self, selector):
        self.value("window.isOld = true")
        self.click(selector)
        self.wait_for("!window.isOld && document.readyState == 'complete'")

    def fill(self, selector, text):
        self.value(f"document.querySelector({selector!r}).value = {json.dumps(text)}")

    def send(self, form):
        self.follow(f"{form} button")
        outcome = self.text("#outcome")
        print(" ", outcome, flush=True)
        assert outcome.startswith("Done"), outcome

    def wait_to_read(self, selector, text):
        self.wait_for(f"document.querySelector({selector!r})?.innerText.toLowerCase()"
                      f".includes({text.lower()!r})")


def accept_sign_ups(admin, site, server):
    for name in DRIVERS:
        subprocess.run(["chicane-bot", server, "--name", name, "--sign-up", "--quiet"], timeout=60)
    admin.open(f"{site}/desk/entries")
    admin.look("desk-entries")
    for _ in DRIVERS:
        admin.send("#waiting .accept")
    assert all(name in admin.text("#entries") for name in DRIVERS)


def start_the_race(admin, paddock, site):
    admin.open(f"{site}/desk")
    for name in DRIVERS:
        admin.wait_to_read("#present", name)
    admin.fill("#say input[required]", "Welcome to round one")
    admin.send("#say")
    admin.send("#next")
    admin.wait_to_read("#now", "qualifying")
    admin.send("#restart")
    admin.send("#extend")
    wait_until("two times", lambda: len(paddock.rows("SELECT DISTINCT driver FROM lap_times")) > 1)
    admin.click("#grid summary")
    admin.fill("#grid textarea", "\n".join(DRIVERS))
    admin.look("desk-rooms")
    admin.send("#grid .stack")
    # The live view lags a command, so the command's own answer says when to stop.
    for _ in range(3):
        admin.send("#next")
        if "race on" in admin.text("#outcome"):
            break
    wait_until("the race", lambda: paddock.room("league")["session"] == "race")


def watch_the_race(admin, site):
    admin.open(f"{site}/live")
    row = "#timing tr:has(a[href*=rammer])"
    admin.wait_to_read(f"{row} .penalty", "+5.000")
    admin.wait_to_read(f"{row} .time", "+1 lap")
    admin.look("live")
    admin.wait_to_read(".flag", "last lap")
    admin.wait_to_read(".flag", "results")
    admin.wait_to_read("#result", "latest result")


def settle_the_protest(admin, paddock, site):
    admin.open(f"{site}/desk/stewards")
    admin.look("desk-stewards")
    assert "<script>They braked" in admin.text("#protests")
    admin.follow("#protests .go")
    replay = "document.querySelector('#replay')"
    is_playing = f"{replay}.contentDocument.body?.dataset.showing == 'watching'"
    admin.wait_for(is_playing)
    for width, is_drawn in ("0", "false"), ("", "true"):
        admin.value(f"{replay}.style.width = '{width}'")
        admin.wait_for(f"{replay}.contentDocument.querySelector('canvas').width > 9 == {is_drawn}")
    admin.click("#overturn summary")
    admin.fill("#overturn label [name=text]", "A racing incident")
    admin.fill("#overturn [name=note]", "confidential")
    admin.look("desk-incident")
    assert admin.value(is_playing)
    admin.send("#overturn")
    assert paddock.rows("SELECT review FROM incidents WHERE protested") == [("overturned",)]
    admin.open(f"{site}/desk/race?id=1")
    admin.fill("#penalty select[required]", HOSTILE)
    admin.fill("#penalty [type=number]", "2")
    admin.fill("#penalty label [name=text]:not([type])", "Moved under <b>braking")
    admin.send("#penalty")
    admin.send("#final")
    admin.open(f"{site}/race?id=1")
    shown = admin.text("main")
    assert all(reason in shown for reason in ("A racing incident", "<b>braking", "jump start"))
    assert "confidential" not in shown and "They braked" not in shown


def clear_the_room(admin, paddock, site):
    admin.open(f"{site}/desk")
    for form in "form:not(.ban)", ".ban":
        driver = "#present details:has(.ban)"
        admin.click(f"{driver} summary")
        admin.look("desk-driver")
        admin.send(f"{driver} {form}")
    admin.open(f"{site}/desk/log")
    admin.look("desk-log")
    done = {action for action, in paddock.rows("SELECT action FROM stewards_log WHERE actor='Ann'")}
    assert done == {"accept", "say", "next", "restart", "extend", "grid", "overturn", "penalty",
                    "final", "kick", "ban"}, done


def read_the_site(admin, paddock, site):
    (round_id,), = paddock.rows("SELECT DISTINCT round_id FROM race_points")
    (lap,), (other,) = paddock.rows("SELECT lap_id FROM leaderboard ORDER BY lap_ms DESC LIMIT 2")
    for page in PAGES:
        admin.open(f"{site}/" + page.format(round=round_id, lap=lap, other=other))
        admin.look(page.split("?")[0] or "home")
    admin.open(f"{site}/calendar")
    start = admin.text("time.start")
    assert all(part in start for part in ("Sat", "2099", "15:00", "EST")), start


def lose_the_server(admin, site, daemon):
    admin.open(f"{site}/live")
    admin.value("scrollTo(0, 9999)")
    os.kill(daemon, signal.SIGSTOP)
    try:
        admin.wait_to_read(".session", "offline")
        assert admin.value("document.querySelector('#offline').getBoundingClientRect().top") >= 0
        assert "results" not in admin.value("document.querySelector('.session').innerText").lower()
    finally:
        os.kill(daemon, signal.SIGCONT)


def main(address, work, site, width, daemon):
    paddock, server, cars = Paddock(address, Path(work)), f"{address}:7450", []
    admin = Admin(paddock.work / "admin")
    try:
        admin.width = int(width)
        admin.emulate(admin.width, 740, "light" if admin.width < 700 else "dark")
        admin.call("Emulation.setTimezoneOverride", timezoneId="America/New_York")
        admin.prepare("window.confirm = () => true")
        admin.open(json.loads(paddock.ctl("login", "Ann"))["message"])
        admin.look("desk-login")
        admin.follow("#log-in")
        accept_sign_ups(admin, site, server)
        cars = [subprocess.Popen(["chicane-bot", server, "--name", name, "--quiet"])
                for name in DRIVERS[:2]] + [subprocess.Popen(["test-rammer", server, RAMMER])]
        start_the_race(admin, paddock, site)
        watch_the_race(admin, site)
        settle_the_protest(admin, paddock, site)
        read_the_site(admin, paddock, site)
        clear_the_room(admin, paddock, site)
        assert not admin.faults, admin.faults
        lose_the_server(admin, site, int(daemon))
    except Exception:
        print(admin.value("document.body.innerText"), *admin.faults, sep="\n")
        raise
    finally:
        admin.close()
        for car in cars:
            car.kill()
    print(f"the night was run at {width} px")


if __name__ == "__main__":
    main(*sys.argv[1:])
