"""Django's settings, one module a concern. `docs/settings.md` lists the environment variables behind them."""

from cadau.settings.accounts import *  # noqa: F403
from cadau.settings.api import *  # noqa: F403
from cadau.settings.base import *  # noqa: F403
from cadau.settings.deployment import *  # noqa: F403
