"""Chores that every worker repeats. Several workers may run the same one at once, so each must be safe to double."""

from collections.abc import Callable

Chore = Callable[[], None]

chores: dict[Chore, float] = {}


def every(*, seconds: float) -> Callable[[Chore], Chore]:
    def register(chore: Chore) -> Chore:
        chores[chore] = seconds
        return chore

    return register
