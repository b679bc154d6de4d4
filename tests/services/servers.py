"""PostgreSQL and Redis of our own, on loopback. `python -m tests.services.servers COMMAND` runs a command with both."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.live import free_port, wait_for


def program(name):
    # Debian keeps these off a user's PATH.
    places = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    path = shutil.which(name, path=os.pathsep.join(places))
    assert path, f"{name} is not installed"
    return path


class Server:
    """Runs while its `with` block does, and can be stopped and started again on the same port and data."""

    user = None
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="cadau-service-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output
            )

        def ready():
            assert self.process.poll() is None, log.read_text()
            return self.answers()

        wait_for(ready)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)


class PostgreSQL(Server):
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    # As in a crash: no checkpoint, so the next start replays the log.
    stop_signal = signal.SIGQUIT
    _numbers = count()

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--auth=trust", "--username=cadau", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync", "data"]
        subprocess.run([program("initdb"), *options], cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F", "-N", "200"]

    def answers(self):
        with suppress(psycopg.OperationalError):
            return self.query("SELECT 1")

    def url(self, name):
        return f"postgres://cadau@127.0.0.1:{self.port}/{name}"

    def query(self, sql, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.description and cursor.fetchall()

    def new_database(self):
        name = f"cadau_{next(self._numbers)}"
        self.query(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    @property
    def client(self):
        return redis.Redis.from_url(self.url)


if __name__ == "__main__":
    with PostgreSQL() as postgresql, Redis() as broker:
        services = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": broker.url}
        status = subprocess.run(sys.argv[1:], env=os.environ | services).returncode
    sys.exit(status)
