"""Edits and regenerations make a conversation a tree. The live branch is the one that ends at its last turn."""

from collections.abc import Callable, Mapping
from typing import Any


def live_branch(nodes: Mapping[str, Any], leaf: str | None, parent_of: Callable[[Any], str | None]) -> list[Any]:
    branch: dict[str, Any] = {}
    while leaf is not None and leaf in nodes and leaf not in branch:
        branch[leaf] = nodes[leaf]
        leaf = parent_of(nodes[leaf])
    return list(branch.values())[::-1]
