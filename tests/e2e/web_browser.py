"""web_browser.py SITE PROFILE [PICTURES]: see web-browser.sh, which sets the race up."""

import sys
from pathlib import Path

from chromium import Chromium

NAME = "<script>"
PAGES = {
    "home": "",
    "board": "board?track=club",
    "drivers": "drivers",
    "driver": "driver?name=%3Cscript%3E",
    "races": "races",
    "race": "race?id=1",
    "standings": "standings",
    "live": "live",
    "lap": "lap?id=1&vs=2",
}
SCREENS = {"desktop": (1280, 800), "phone": (360, 740)}
CARS = "[...document.querySelectorAll('.car')].map(car => car.getAttribute('transform')).sort().join()"


def check_pages(browser: Chromium, site: str, pictures: Path | None) -> None:
    backgrounds = set()
    for screen, (width, height) in SCREENS.items():
        for scheme in "light", "dark":
            browser.emulate(width, height, scheme)
            for name, path in PAGES.items():
                what = f"{name}-{screen}-{scheme}"
                browser.open(site + path)
                assert name == "races" or NAME in browser.value("document.body.innerText"), what
                assert browser.value("!document.querySelector('main img, script:not([src])')"), what
                assert browser.value("document.documentElement.scrollWidth") == width, what
                assert browser.value(
                    "[...document.querySelectorAll('.card:not(.scrolls, .striped)')]"
                    ".every(card => card.scrollWidth <= card.clientWidth)"
                ), f"{what} is cut off"
                backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"))
                if pictures:
                    browser.photograph(pictures / f"{what}.png")
    assert len(backgrounds) == 2, backgrounds


def check_live(browser: Chromium, site: str) -> None:
    browser.open(site + "live")
    browser.wait_for("document.querySelectorAll('.car[transform]').length == 8")
    for _ in range(3):
        table = "document.querySelector('.tower').innerText"
        browser.value(f"window.table = {table}, window.cars = {CARS}")
        browser.wait_for(f"window.table != {table} && window.cars != {CARS}")
    assert NAME in browser.value(table)
    assert browser.value("document.getElementById('offline').hidden")
    farthest_m = browser.value("""
        const road = [...document.querySelectorAll('#map polyline')].flatMap(part => [...part.points]);
        Math.max(...[...document.querySelectorAll('.car')].map(car => {
          const {e, f} = car.transform.baseVal[0].matrix;
          return Math.min(...road.map(({x, y}) => Math.hypot(x - e, y - f)));
        }))""")
    assert farthest_m < 20, f"a car is drawn {farthest_m} m from the road"


def check_comparison(browser: Chromium, site: str) -> None:
    browser.open(site + PAGES["board"])
    browser.value("document.querySelectorAll('a.time')[1].click()")
    browser.wait_for("document.querySelector('#charts') && document.readyState == 'complete'")
    box = browser.value("document.querySelector('#charts svg').getBoundingClientRect().toJSON()")
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=box["right"] + 2, y=box["y"] + 9)
    browser.wait_for("document.querySelector('.gap output').value")
    at_the_line = browser.value("document.querySelector('.gap output').value")
    gap = browser.value("document.querySelector('.side.a .record small').innerText")
    assert at_the_line == f"{gap[1:]} behind", (at_the_line, gap)


def main() -> None:
    site, profile, *pictures = sys.argv[1:]
    browser = Chromium(Path(profile))
    try:
        check_pages(browser, site, Path(pictures[0]) if pictures else None)
        browser.emulate(*SCREENS["desktop"], "dark")
        check_live(browser, site)
        check_comparison(browser, site)
        assert not browser.faults, browser.faults
        outside = [url for url in browser.requested if not url.startswith(site)]
        assert not outside, outside
    finally:
        browser.close()
    print("the pages work in Chromium")


main()
