"""Plays the example page in headless Chromium. Usage: play.py LOCKTABLE SCREENSHOT.png"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Browser, Page, Route, expect, sync_playwright

PROJECT = Path(__file__).resolve().parents[2]
PAGE = PROJECT / "examples" / "web"
CLASSIC = "levels/classic.lkt"
POCKET = "levels/pocket.lkt"
MAZE = "levels/maze.lkt"
FINGERTIP = 44


def turn(page: Page, *turns: str) -> None:
    for name in turns:
        page.get_by_label(f"Turn wheel {name}").click()


def follow_hints(page: Page, count: int, goal: str) -> None:
    for left in range(count, 0, -1):
        page.click("#hint")
        expect(page.locator("#status")).to_contain_text(f"Moves to go: {left}.")
        page.click(".hinted")
    expect(page.locator("output")).to_have_text(list(goal))


def play(page: Page, screenshot: str) -> None:
    status = page.locator("#status")
    follow_hints(page, 6, "0202")
    expect(status).to_have_text("Open in 6 moves. The best is 6.")

    # 9909 is off every best route from 0000, and three wheels have wrapped.
    page.click("#reset")
    turn(page, "1 down", "2 down", "4 down")
    page.click("#hint")
    page.screenshot(path=screenshot)
    follow_hints(page, 7, "0202")
    expect(status).to_have_text("Open in 10 moves. The best is 6.")

    page.click("#reset")
    turn(page, "2 up")
    expect(page.locator("#jams")).to_have_text("Deadends one turn away: 0101.")
    turn(page, "4 up")
    expect(status).to_have_text("Jammed on 0101.")
    expect(page.locator("#hint")).to_be_disabled()


def change_levels(page: Page) -> None:
    status = page.locator("#status")
    page.select_option("#level", POCKET)
    follow_hints(page, 12, "35")
    expect(status).to_have_text("Open in 12 moves. The best is 12.")

    for code, body, cause in (
        (404, b"", "the server answered 404"),
        (200, (PAGE / MAZE).read_bytes()[:-1], "the table is damaged"),
    ):
        answer_once(page, MAZE, body, code)
        page.select_option("#level", MAZE)
        expect(status).to_contain_text(f"Can't load {MAZE}: {cause}")
        expect(page.locator("#game")).to_be_hidden()

    page.select_option("#level", MAZE)
    page.click("#hint")
    expect(status).to_contain_text("Moves to go: 200.")


def leave_and_come_back(page: Page) -> None:
    page.select_option("#level", POCKET)
    expect(page.locator("#goal")).to_have_text("35")
    page.goto(page.url + "levels/")
    page.go_back()
    expect(page.locator("#level")).to_have_value(POCKET)
    follow_hints(page, 12, "35")


def ignore_a_late_reply(page: Page) -> None:
    held: list[Route] = []
    page.route(f"**/{POCKET}", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/{POCKET}"):
        page.select_option("#level", POCKET)
    page.select_option("#level", MAZE)
    expect(page.locator("#goal")).to_have_text("6244")
    page.select_option("#level", POCKET)
    turn(page, "1 up")

    held[0].fulfill(path=PAGE / POCKET)
    # A later request gives that reply the time to arrive.
    page.evaluate("fetch('index.html').then((response) => response.text())")
    expect(page.locator("#status")).to_have_text("Moves so far: 1.")


def show_focus_on_a_hint(page: Page) -> None:
    page.select_option("#level", CLASSIC)
    page.click("#hint")
    hinted = page.locator(".hinted")
    expect(hinted).to_have_css("outline-style", "none")
    hinted.press("Shift")
    expect(hinted).to_have_css("outline-style", "solid")


def describe_odd_levels(page: Page, locktable: str) -> None:
    status = page.locator("#status")
    load_level(page, locktable, goal="01")
    turn(page, "2 up")
    expect(status).to_have_text("Open in 1 move. The best is 1.")

    for deadends in ("25,34,36,45", "00", "35"):
        load_level(page, locktable, goal="35", deadends=deadends)
        expect(status).to_contain_text("can't be won: no route leads from 00 to 35.")

    without_start = subprocess.check_output([locktable, "build", "-d", "0001", "-o-"])
    answer_once(page, MAZE, without_start)
    page.select_option("#level", MAZE)
    expect(status).to_contain_text(
        "goal is 0000, where play begins; build it with --start"
    )
    expect(page.locator("#game")).to_be_hidden()
    expect(page.locator("#task")).to_be_hidden()


def fit_small_screens(page: Page, locktable: str) -> None:
    for goal in ("0202", "020202", "0202020"):
        load_level(page, locktable, goal)
        page.click("#hint")
        for width, height in ((390, 664), (320, 454), (568, 260)):
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("scrollTo(0, 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            expect(page.locator("#status")).to_be_in_viewport(ratio=0.99)
            expect_usable_controls(page)


def expect_usable_controls(page: Page) -> None:
    status = page.locator("#status").bounding_box()
    assert status is not None
    for control in page.locator("button, select").all():
        box = control.bounding_box()
        assert box is not None
        assert min(box["width"], box["height"]) >= FINGERTIP, box
        is_above = box["y"] + box["height"] <= status["y"]
        is_below = box["y"] >= status["y"] + status["height"]
        assert is_above or is_below, f"the status at {status} covers {box}"


def play_on_a_small_phone_without_scrolling(page: Page) -> None:
    page.set_viewport_size({"width": 320, "height": 454})
    page.select_option("#level", CLASSIC)
    follow_hints(page, 6, "0202")
    assert page.evaluate("document.documentElement.scrollHeight") <= 454


def reload_a_rebuilt_level(browser: Browser, locktable: str) -> None:
    # A page of its own, because one that has answered a request itself has no cache.
    page = browser.new_page()
    with TemporaryDirectory() as folder, serve(folder) as address:
        shutil.copytree(PAGE, folder, dirs_exist_ok=True)
        level = Path(folder, CLASSIC)

        def build(goal: str) -> None:
            lock = ["-d", "", "--start", goal]
            subprocess.check_call([locktable, "build", *lock, "-o", level])
            # Browsers keep an old file longest. Both builds get one time, as within a second.
            os.utime(level, (1e9, 1e9))

        build(goal="0011")
        page.goto(address)
        expect(page.locator("#goal")).to_have_text("0011")
        build(goal="0022")
        page.reload()
        expect(page.locator("#goal")).to_have_text("0022")


def add_the_level_of_the_manual(browser: Browser, locktable: str) -> None:
    manual = (PROJECT / "docs" / "setting.md").read_text()
    recipe = manual[manual.index("## Make a maze") :]
    commands = re.findall(r"^\$ (.*)", recipe, re.MULTILINE)
    (option,) = re.findall(r"^<option .*", recipe, re.MULTILINE)
    path = f"{Path(locktable).resolve().parent}{os.pathsep}{os.environ['PATH']}"

    page = browser.new_page()
    with TemporaryDirectory() as folder, serve(folder) as address:
        shutil.copytree(PAGE, folder, dirs_exist_ok=True)
        levels, index = Path(folder, "levels"), Path(folder, "index.html")
        for command in commands:
            subprocess.check_output(command, shell=True, cwd=levels, env={"PATH": path})
        for level in (PAGE / "levels").iterdir():
            assert (levels / level.name).read_bytes() == level.read_bytes(), level
        index.write_text(index.read_text().replace("</select>", f"{option}</select>"))

        page.goto(address)
        page.select_option("#level", label="Forty moves")
        follow_hints(page, 40, "9212")


def name_what_keeps_it_from_running(page: Page) -> None:
    status = page.locator("#status")
    for script in ("game.js", "locktable.js"):
        answer_once(page, script, b"", 404)
        page.reload()
        expect(status).to_contain_text("game.js or locktable.js did not load")

    page.goto((PAGE / "index.html").as_uri())
    expect(status).to_contain_text("only over HTTP")


def load_level(page: Page, locktable: str, goal: str, deadends: str = "") -> None:
    lock = ["-d", deadends, "--wheels", str(len(goal)), "--start", goal]
    table = subprocess.check_output([locktable, "build", *lock, "-o", "-"])
    answer_once(page, MAZE, table)
    page.select_option("#level", MAZE)
    expect(page.locator("#goal")).to_have_text(goal)


def answer_once(page: Page, path: str, body: bytes, status: int = 200) -> None:
    page.route(
        f"**/{path}", lambda route: route.fulfill(status=status, body=body), times=1
    )


@contextmanager
def serve(folder: str) -> Iterator[str]:
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def main() -> None:
    locktable, screenshot = sys.argv[1:]
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit("chromium is not on the path")
    with serve(str(PAGE)) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-quic"],
            chromium_sandbox=os.geteuid() != 0,
        )
        page = browser.new_page(viewport={"width": 640, "height": 680})
        errors: list[Exception] = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        play(page, screenshot)
        change_levels(page)
        leave_and_come_back(page)
        ignore_a_late_reply(page)
        show_focus_on_a_hint(page)
        describe_odd_levels(page, locktable)
        fit_small_screens(page, locktable)
        play_on_a_small_phone_without_scrolling(page)
        reload_a_rebuilt_level(browser, locktable)
        add_the_level_of_the_manual(browser, locktable)
        name_what_keeps_it_from_running(page)
        assert not errors, errors
    print("the page plays")


if __name__ == "__main__":
    main()
