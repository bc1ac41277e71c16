"""The studio's frames in a real browser of 1280x800, and how soon it pauses."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import peers
from harness import Row

import lifeboard as lb

# Counts the frames that the page has drawn, by its requests for the next.
COUNTER = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
    window.frames_ += text.includes('"frame"');
    send.call(this, text);
};
window.frames_ = 0;"""
# Drags with the right button, a little in each animation frame.
PANNING = """() => {
    const field = document.querySelector(".lb-field");
    field.setPointerCapture = () => {};
    const fire = (type, t) => field.dispatchEvent(new PointerEvent(type,
        { button: 2, clientX: 500 + 200 * Math.sin(t / 500),
          clientY: 400 + 200 * Math.cos(t / 500) }));
    const move = (t) => { fire("pointermove", t); requestAnimationFrame(move); };
    fire("pointerdown", performance.now());
    requestAnimationFrame(move);
}"""


@contextmanager
def opened(browser, start):
    command = [sys.executable, "-m", "lifeboard", "studio", "--no-browser", start]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.add_init_script(COUNTER)
            page.goto(server.stdout.readline())
            page.get_by_role("button", name="Play").wait_for()
            yield page
            page.close()
        finally:
            server.terminate()


def frame_rate(page):
    page.wait_for_timeout(400)
    start, before = time.perf_counter(), page.evaluate("frames_")
    page.wait_for_timeout(1500)
    return (page.evaluate("frames_") - before) / (time.perf_counter() - start)


def pause_time(page, generation):
    page.get_by_label("Go to generation").fill(generation)
    page.keyboard.press("Enter")
    page.wait_for_timeout(3000)
    return page.evaluate("""async () => {
        const [button, start] = [document.querySelector(".lb-play"), performance.now()];
        if (button.textContent !== "Pause") throw new Error("the jump was too short");
        button.click();
        while (button.textContent !== "Play") await new Promise(requestAnimationFrame);
        return (performance.now() - start) / 1000;
    }""")


def rows(folder):
    from playwright.sync_api import sync_playwright

    galaxy, chromium = peers.PATTERNS / "HashLife/metapixel-galaxy.mc.gz", shutil.which("chromium")
    if not chromium or not galaxy.exists():
        yield Row("The studio", "Chromium, or Golly's patterns", None, "missing")
        return
    lb.Board.random(4096, seed=1).save(soup := folder / "soup.npy")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.geteuid() != 0
        )
        with opened(browser, soup) as page:
            page.get_by_label("Speed").fill("6")
            page.get_by_role("button", name="Play").click()
            yield Row(
                "4096x4096 soup, playing", "all in view", frame_rate(page), " frames a second", 30
            )
            yield Row("Pause in a jump of that soup", "", pause_time(page, "1e9"), " s", 0.25, True)
        with opened(browser, galaxy) as page:
            page.wait_for_timeout(1500)  # until it has loaded
            page.evaluate(PANNING)
            rates = {}
            for _ in range(10):
                rates[page.locator(".lb-zoom").inner_text()] = frame_rate(page)
                page.keyboard.press("+")
                page.wait_for_timeout(200)
            worst = min(rates, key=rates.get)
            measured = f"the slowest of ten zooms, {worst}"
            yield Row("metapixel-galaxy, panning", measured, rates[worst], " frames a second", 30)
        with opened(browser, peers.PATTERNS / "HashLife/unlimited-novelty.mc") as page:
            yield Row(
                "Pause in a jump of unlimited-novelty",
                "",
                pause_time(page, "1e30"),
                " s",
                0.25,
                True,
            )
