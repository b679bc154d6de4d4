import pytest

from skills.actions.usage import flush_uses


@pytest.fixture(autouse=True)
def _no_earlier_uses(request):
    """An earlier test's recalls wait in memory, and its ids are given out again."""
    if "db" in request.fixturenames:
        request.getfixturevalue("db")
        flush_uses()
