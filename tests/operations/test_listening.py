import pytest

from cadau.errors import Unavailable
from cadau.server import resolve


@pytest.mark.parametrize("port", [-1, 80_800])
def test_a_port_that_is_out_of_range_is_named(port):
    with pytest.raises(Unavailable, match=f"127.0.0.1:{port}"):
        resolve("127.0.0.1", port)
