"""Time every page, endpoint, MCP call and command at several sizes: `python -m tests.benchmarks.scale`.

It prints a Markdown table, and fails if something grows more than threefold between the last two sizes.
"""

import argparse
import json
import re
import resource
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks import cases
from tests.live import LiveCadau
from tests.services.servers import PostgreSQL
from tests.services.team import Team, signed_in

RUNS, PATIENCE_SECONDS, MOST_GROWTH = 7, 2, 3


class Refusal(Exception):
    pass


class Site:
    """A server that holds `size` skills."""

    def __init__(self, folder, size, cpu, **environment):
        self.server = server = LiveCadau(folder, **environment)
        self.clock = self.cpu_seconds if cpu else time.perf_counter
        self.token = server.bootstrap().token
        seeded = server.folder / "seeded.json"
        if not seeded.exists():
            server.run("shell", "-c", "User.objects.update(is_staff=True, is_superuser=True)")
            seeded.write_text(server.run("shell", "-v0", "-c", f"from tests.benchmarks.seed import seed; seed({size})"))
        self.facts = json.loads(seeded.read_text())

    def start(self):
        self.team = Team(self.server, self.token)
        self.team.api.timeout = 900
        ready = self.time(self.server.start)
        indexed = ready + self.time(partial(self.team.call, "POST", "recall", message=self.facts["message"]))
        self.start_times = {"Start, until it serves": ready, "Start, until its first recall": indexed}
        self.browser = signed_in(self.server, "admin")
        self.browser.timeout = 900
        reply = self.browser.get(self.send("POST", "/w/team/messages/send", data={"content": "Hi"}).headers["Location"])
        self.facts |= {
            "workspace": "team",
            "number": 1,
            "file_path": "scripts/run.py",
            "secret": self.team.call("POST", "feeds")["url"].rstrip("/").rpartition("/")[2],
            "round_id": re.search(r"rounds/(\d+)", reply.text)[1],
            "job_id": self.team.finish(self.team.deposit("invoices"))["id"],
        }

    def cpu_seconds(self):
        """Of the server and of the commands that have ended. Linux derives a process's clock from its id."""
        process, commands = self.server.process, resource.getrusage(resource.RUSAGE_CHILDREN)
        return commands.ru_utime + commands.ru_stime + (time.clock_gettime(~process.pid << 3 | 2) if process else 0)

    def time(self, case):
        began = self.clock()
        case()
        return (self.clock() - began) * 1000

    def send(self, method, path, **options):
        client = self.team.api if path.startswith(("/api/", "/mcp", "/v1/")) else self.browser
        response = client.request(method, self.server.url + path, **options)
        if response.is_error:
            raise Refusal(response.status_code)
        return response

    def get(self, path):
        self.send("GET", path.format(**self.facts))

    def mcp(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"Accept": "application/json", "Mcp-Protocol-Version": "2025-11-25"}
        answer = self.send("POST", "/mcp", json=request, headers=headers).json()
        if "error" in answer or answer["result"].get("isError"):
            raise Refusal(answer)
        return answer["result"]

    def finish(self, job_id):
        while self.team.job(job_id)["status"] in ("queued", "running"):
            time.sleep(0.01)

    def cases(self):
        routes = self.server.run("shell", "-v0", "-c", cases.LIST_ROUTES).split()
        paths = [re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route) for route in routes if not re.search(r"[\^$]", route)]
        known = [path for path in paths if set(re.findall(r"{(\w+)}", path)) <= set(self.facts)]
        reads = {f"GET {path.replace('{workspace}', 'team')}": partial(self.get, path) for path in known + cases.READS}
        return reads | cases.requests(self)

    def change_a_skill(self):
        self.team.call("PATCH", f"skills/{self.facts['old_id']}", body_markdown=f"1. Change {time.time()}.")


def measure(sites, case_by_site):
    """Each size's median, and the largest's first call after a change. Sizes take turns, so noise hits them alike."""
    for site in sites:
        site.change_a_skill()
    times = [[site.time(case)] for site, case in zip(sites, case_by_site, strict=True)]
    while len(times[0]) <= RUNS and sum(times[-1][1:]) < PATIENCE_SECONDS * 1000 and times[-1][0] < 10_000:
        for site, case, taken in zip(sites, case_by_site, times, strict=True):
            taken.append(site.time(case))
    return [median(taken[1:] or taken) for taken in times], times[-1][0]


def report(sites, sizes, only):
    everything, too_slow = [site.cases() for site in sites], []
    print("| ms |", *(f"{size:,} skills |" for size in sizes), "growth | first call |")
    print("|---|" + "--:|" * (len(sizes) + 2))
    for name in sites[0].start_times:
        print(f"| {name} |", *(f"{site.start_times[name]:,.0f} |" for site in sites), "| |")
    for name in filter(only.search, everything[0]):
        try:
            medians, first = measure(sites, [found[name] for found in everything])
        except Refusal as refusal:
            if refusal.args != (405,) and not name.startswith(("GET /accounts", "GET /admin")):
                print(f"Not timed: {name} answered {refusal}", file=sys.stderr)
            continue
        growth = medians[-1] / medians[-2:][0]
        print(f"| `{name}` |", *(f"{ms:,.1f} |" for ms in medians), f"{growth:.1f}× | {first:,.0f} |", flush=True)
        if growth > MOST_GROWTH and not cases.WHOLE.search(name):
            too_slow.append(name)
    return too_slow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 1000, 10_000])
    parser.add_argument("--only", type=re.compile, default="", metavar="PATTERN", help="the rows to time")
    parser.add_argument("--brief", dest="only", action="store_const", const=cases.BRIEF, help="the documented rows")
    parser.add_argument("--cpu", action="store_true", help="count Cadau's CPU time, which a busy machine changes less")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the seeded data here, and use it again")
    where.add_argument("--postgresql", action="store_true", help="start PostgreSQL, and use it in place of SQLite")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgresql = options.postgresql and stack.enter_context(PostgreSQL())
        sites = []
        for size in options.sizes:
            print(f"Preparing {size:,} skills", file=sys.stderr)
            database = {"DATABASE_URL": postgresql.new_database()} if postgresql else {}
            sites.append(site := Site(folder / str(size), size, options.cpu, **database))
            stack.callback(site.server.kill)
            site.start()
        too_slow = report(sites, options.sizes, options.only)
    sys.exit(f"These grow more than {MOST_GROWTH} times: {', '.join(too_slow)}" if too_slow else 0)


if __name__ == "__main__":
    main()
