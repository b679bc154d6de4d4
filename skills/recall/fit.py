"""Fitting the ranker's weights to labelled sets. Every set counts the same, unless it is a small one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skills.recall.evidence import SHORTLIST, gather
from skills.recall.labelled import LabelledSet, Pool
from skills.recall.weights import Features, Weights, logistic

ORDER = ["name", "applicable", "body", "cues", "whole_clause"]
CHANCE = [
    "bias",
    "score",
    "share",
    "clause",
    "keyword",
    "not_applicable",
    "unmatched",
    "length",
    "has_body",
    "long_body",
    "lone_word",
    "body_share",
    "asks_what",
    "question_to_task",
    "skills",
]
# Keeps weights small where the data says little.
RIDGE = 1e-3
# How much each kind of workspace counts: the whole set, five skills, one skill, and five that are asked for others.
WHOLE, SMALL, SINGLE, FOREIGN = 1, 1, 0.1, 0.1
# A set with fewer messages counts for less.
FULL_SET = 350


@dataclass(frozen=True)
class Example:
    """One message in one workspace."""

    features: Features
    right: np.ndarray
    labelled: np.ndarray
    counts: float
    is_whole: bool


def examples_of(labelled: LabelledSet, *, meaning: bool) -> list[Example]:
    wanting = np.mean([bool(message.expect) for message in labelled.messages])
    size = max(len(labelled.messages), FULL_SET)
    kinds = [
        ([Pool(None, labelled.messages)], WHOLE),
        (labelled.small_pools(), SMALL),
        (labelled.small_pools(1), SINGLE),
        (labelled.foreign_pools(), FOREIGN),
    ]
    examples = []
    for pools, share in kinds:
        for pool in pools:
            for message in pool.messages:
                allowed = labelled.index.among(pool.only)
                found = gather(labelled.index, message.text, allowed, message.vector if meaning else None)
                if found.cards:
                    right = np.array([card.id in message.expect for card in found.cards])
                    known = [
                        bool(message.expect) or not message.forbid or card.id in message.forbid for card in found.cards
                    ]
                    # Wanting a skill and wanting none count alike, as they do in turn accuracy.
                    counts = share / size / (wanting if message.expect else 1 - wanting)
                    examples.append(Example(found.features, right, np.array(known), float(counts), pool.only is None))
    return examples


def fit(examples: Sequence[Example]) -> Weights:
    extra = ["similarity"] if "similarity" in examples[0].features else []
    ordering = [example for example in examples if example.is_whole and example.right.any()]
    order = _named(ORDER + extra, _fit_order(ordering, ORDER + extra))
    return Weights(order, _named(CHANCE + extra, _fit_chance(examples, Weights(order, {}), CHANCE + extra)))


def _fit_order(examples: list[Example], names: list[str]) -> np.ndarray:
    """Softmax regression by damped Newton steps: the right skill should get most of the shortlist's odds."""
    values = np.zeros((len(examples), SHORTLIST, len(names)))
    right, absent = np.zeros(values.shape[:2]), np.full(values.shape[:2], -np.inf)
    for at, example in enumerate(examples):
        size = len(example.right)
        values[at, :size] = _matrix(example.features, names)
        right[at, :size], absent[at, :size] = example.right / example.right.sum(), 0
    counts = np.array([example.counts for example in examples])[:, None]
    weights, ridge = np.zeros(len(names)), RIDGE * np.eye(len(names))
    for step in range(1, 21):
        scores = values @ weights + absent
        shares = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
        apart = values - np.einsum("mc,mcf->mf", shares, values)[:, None]
        slope = np.einsum("mc,mcf->f", counts * (shares - right), values) + ridge @ weights
        curve = np.einsum("mc,mcf,mcg->fg", counts * shares, apart, apart) + ridge
        weights -= min(step / 10, 1) * np.linalg.solve(curve, slope)
    return weights


def _fit_chance(examples: Sequence[Example], order: Weights, names: list[str]) -> np.ndarray:
    """Logistic regression by Newton steps."""
    values = np.concatenate([_matrix(order.with_standing(e.features), names)[e.labelled] for e in examples])
    right = np.concatenate([example.right[example.labelled] for example in examples])
    counts = np.concatenate([np.full(example.labelled.sum(), example.counts) for example in examples])
    weights, ridge = np.zeros(len(names)), RIDGE * np.eye(len(names))
    for _ in range(15):
        chances = logistic(values @ weights)
        curve = (values.T * (counts * chances * (1 - chances))) @ values + ridge
        weights -= np.linalg.solve(curve, values.T @ (counts * (chances - right)) + ridge @ weights)
    return weights


def _matrix(features: Features, names: list[str]) -> np.ndarray:
    return np.array([features[name] for name in names]).T


def _named(names: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(names, weights.round(2).tolist(), strict=True))
