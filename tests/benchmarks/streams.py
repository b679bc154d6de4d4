"""Time the Skills center beside replies that are being written and followed: `python -m tests.benchmarks.streams`."""

import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from statistics import median, quantiles

import httpx2

from tests.live import LiveCadau
from tests.model_server import Answer, ModelServer
from tests.services.team import signed_in, start_reply

STREAMS, SAMPLES = 50, 40
# Twenty pieces a second for four minutes.
SLOW_REPLY = Answer("- One **more** line of a long reply, with `code` in it.\n" * 350, chunk=4, pause=0.05)


def time_the_list(browser):
    """From another process, since this one is busy being the model and fifty pages."""
    with ProcessPoolExecutor(1, get_context("spawn")) as visitor:
        return visitor.submit(visit, str(browser.base_url), dict(browser.headers)).result()


def visit(url, headers):
    browser, seconds = httpx2.Client(base_url=url, headers=headers, timeout=60), []
    for _ in range(SAMPLES):
        began = time.perf_counter()
        browser.get("/w/team/skills").raise_for_status()
        seconds.append(time.perf_counter() - began)
        time.sleep(0.1)
    return f"median {median(seconds) * 1000:.0f} ms, 95th percentile {quantiles(seconds, n=20)[-1] * 1000:.0f} ms"


def follow_to_the_end(browser, reply):
    """As a page does. Gives how many drafts it saw."""
    drafts = 0
    while revision := re.search(r'data-revision="(\d+)"', page := browser.get(reply).text):
        with browser.stream("GET", f"{reply}/follow", params={"revision": revision[1]}) as events:
            drafts += sum(line == "event: draft" for line in events.iter_lines())
    assert 'data-status="stopped"' in page, page
    return drafts


def main():
    with tempfile.TemporaryDirectory() as folder, ModelServer(SLOW_REPLY) as model:
        cadau = LiveCadau(folder, **model.environment, CADAU_SELECTOR_SECONDS="0").start()
        try:
            cadau.bootstrap()
            browser = signed_in(cadau, "admin")
            print("Alone:", time_the_list(browser))
            with ThreadPoolExecutor(STREAMS) as pages:
                replies = [start_reply(browser, "team", "Hello") for _ in range(STREAMS)]
                followed = [pages.submit(follow_to_the_end, browser, reply) for reply in replies]
                print(f"Beside {STREAMS} streams:", time_the_list(browser))
                print("Still streaming at the end of that:", sum(not page.done() for page in followed))
                for reply in replies:
                    browser.post(f"{reply}/stop")
                print("Drafts that a page saw: median", median(page.result() for page in followed))
        finally:
            cadau.kill()


if __name__ == "__main__":
    main()
