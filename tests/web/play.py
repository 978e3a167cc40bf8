"""Plays the example page in headless Chromium. Usage: play.py SCREENSHOT.png"""

import os
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, Route, expect, sync_playwright

PAGE = Path(__file__).resolve().parents[2] / "examples" / "web"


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
    page.select_option("#level", "levels/pocket.lkt")
    follow_hints(page, 12, "35")
    expect(status).to_have_text("Open in 12 moves. The best is 12.")

    maze = "levels/maze.lkt"
    for code, body, cause in (
        (404, b"", "the server answered 404"),
        (200, (PAGE / maze).read_bytes()[:-1], "the table is damaged"),
    ):
        page.route(f"**/{maze}", partial(answer, code, body), times=1)
        page.select_option("#level", maze)
        expect(status).to_contain_text(f"Can't load {maze}: {cause}")
        expect(page.locator("#game")).to_be_hidden()

    page.select_option("#level", maze)
    page.click("#hint")
    expect(status).to_contain_text("Moves to go: 200.")


def answer(status: int, body: bytes, route: Route) -> None:
    route.fulfill(status=status, body=body)


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        sys.exit("chromium is not on the path")
    handler = partial(SimpleHTTPRequestHandler, directory=str(PAGE))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium,
                args=["--disable-quic"],
                chromium_sandbox=os.geteuid() != 0,
            )
            page = browser.new_page(viewport={"width": 640, "height": 680})
            errors: list[Exception] = []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            play(page, sys.argv[1])
            change_levels(page)
            assert not errors, errors
    print("the page plays")


if __name__ == "__main__":
    main()
