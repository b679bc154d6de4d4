"""The fitted part of the ranker: one sum orders the candidates, and another says how likely each is to be wanted."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("weights.json")
Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Weights:
    order: dict[str, float]
    chance: dict[str, float]

    def with_standing(self, features: Features) -> Features:
        """Add each candidate's score, and its share of all the candidates' odds."""
        score = _weighted(self.order, features)
        return features | {"score": np.log1p(np.maximum(score, 0)), "share": score - np.logaddexp.reduce(score)}

    def chances(self, features: Features) -> np.ndarray:
        return logistic(_weighted(self.chance, self.with_standing(features)))


def logistic(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


@cache
def shipped() -> dict[str, Weights]:
    """One set for "words" alone, and one for words with "meaning"."""
    return {kind: Weights(**parts) for kind, parts in json.loads(FILE.read_bytes()).items()}


def _weighted(weights: dict[str, float], features: Features) -> np.ndarray:
    return np.array(list(weights.values())) @ np.array([features[name] for name in weights])
