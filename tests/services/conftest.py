"""One installation as production runs it: two web processes and two workers that share no folder."""

import secrets
from itertools import count

import pytest

from tests.live import LiveCadau
from tests.model_server import ModelServer
from tests.services.servers import PostgreSQL, Redis
from tests.services.team import Team


class Cluster:
    def __init__(self, folder, postgresql, redis, model):
        self.postgresql, self.redis, self.model = postgresql, redis, model
        self.environment = model.environment | {
            "DATABASE_URL": postgresql.new_database(),
            "REDIS_URL": redis.url,
            "CADAU_SECRET_KEY": secrets.token_hex(32),
        }
        self.members = [LiveCadau(folder / str(number), **self.environment) for number in range(4)]
        self.webs, self.workers = self.members[:2], self.members[2:]
        self.numbers = count()

    def start(self):
        """Whichever are not running, all at once, as after a power cut."""
        for service in (self.postgresql, self.redis):
            if service.process.poll() is not None:
                service.start()
        down = [member for member in self.members if member.process is None or member.process.poll() is not None]
        for member in down:
            command = f"serve --port {member.port} --no-worker" if member in self.webs else "worker"
            member.launch(*command.split())
        for member in down:
            member.wait()

    def new_team(self):
        """A new workspace, as seen through each web process."""
        slug = f"team-{next(self.numbers)}"
        token = self.webs[0].bootstrap(f"admin-of-{slug}", slug).token
        return [Team(web, token, slug) for web in self.webs]


@pytest.fixture(scope="package")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="package")
def _cluster(tmp_path_factory, postgresql):
    with Redis() as redis, ModelServer() as model:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), postgresql, redis, model)
        yield cluster
        for member in cluster.members:
            member.kill()


@pytest.fixture
def cluster(_cluster):
    _cluster.model.default = "OK"
    _cluster.model.requests.clear()
    _cluster.start()
    return _cluster


@pytest.fixture
def teams(cluster):
    """Every test that takes it ends with each version matched by its audit event."""
    both = cluster.new_team()
    yield both
    cluster.start()
    both[0].check_ledger()
