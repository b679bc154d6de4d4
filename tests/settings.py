import atexit
import os
import shutil
import tempfile

# Tests never touch the developer's own installation or model.
for _name in [name for name in os.environ if name.startswith("CADAU_")]:
    del os.environ[_name]
os.environ["CADAU_DATA_DIR"] = tempfile.mkdtemp(prefix="cadau-tests-")
atexit.register(shutil.rmtree, os.environ["CADAU_DATA_DIR"], ignore_errors=True)
if os.environ.get("REDIS_URL") and (_worker := os.environ.get("PYTEST_XDIST_WORKER")):
    # Each test empties the cache, so parallel runs take a Redis database each.
    os.environ["REDIS_URL"] = f"{os.environ['REDIS_URL'].rpartition('/')[0]}/{int(_worker[2:]) + 1}"

from cadau.settings import *  # noqa: E402, F403
from cadau.settings import CADAU_DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because threads that share an in-memory database fail on each other's locks instead of waiting.
    DATABASES["default"]["TEST"] = {"NAME": str(CADAU_DATA_DIR / "tests.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
