"""Chores that repeat. Several processes may run the same one at once, so each must be safe to double."""

from collections.abc import Callable

Chore = Callable[[], None]

chores: dict[Chore, float] = {}
flushes: dict[Chore, float] = {}
warm_ups: list[Chore] = []


def every(*, seconds: float, flush: bool = False) -> Callable[[Chore], Chore]:
    """Run it in every worker. A `flush` saves what a process buffers, so web processes run it too, and last at exit."""

    def register(chore: Chore) -> Chore:
        (flushes if flush else chores)[chore] = seconds
        return chore

    return register


def warm_up(chore: Chore) -> Chore:
    """Run it in each web process, at the start and every few seconds, so that no visitor need wait for it."""
    warm_ups.append(chore)
    return chore
