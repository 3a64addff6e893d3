"""The stages of the default learner, at given settings."""

from collections.abc import Sequence

import numpy as np

from lookalike.arrays import Indices, Vectors, distinct
from lookalike.learning.base import picture_count, select
from lookalike.learning.branch import Branch
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import feedback_graph, pulls
from lookalike.learning.metric import (
    Affine,
    Anchors,
    Features,
    Linear,
    Metric,
    SideBySide,
    Step,
    UnitLength,
    apply_steps,
)

type Branches = dict[str, tuple[Step, ...]]

# These bound the time to train.
_MOST_MARKED = 40_000
_SAMPLE = 5_000
_MOST_ANCHORS = 12_000
# Placing a picture compares it with every anchor, which only a small collection can afford.
_ANCHORS_IF_LARGE = 3_000
_DIMENSIONS = 256


class Fitter:
    """Fits to any part of one log, sharing the work that no mark affects."""

    def __init__(self, features: Features, marks: Marks, seed: int) -> None:
        self._features, self._seed = features, seed
        size = picture_count(features)
        self._anchor_count = size if size <= _MOST_ANCHORS else _ANCHORS_IF_LARGE
        self.coverage = self._anchor_count / size
        """The share of the pictures that are anchors."""
        self._sample = np.random.default_rng(seed).permutation(size)[:_MOST_ANCHORS]
        sample = self._sample[:_SAMPLE]
        self._rows = np.union1d(sample, self._marked(marks)[:_MOST_MARKED])
        self._branches = {
            name: Branch(vectors, self._rows.searchsorted(sample))
            for name, vectors in select(features, self._rows).items()
        }

    def branches(self, marks: Marks) -> Branches:
        marks = marks.among(self._rows)
        return {name: branch.fit(marks) for name, branch in self._branches.items()}

    def metrics(
        self, branches: Branches, weights: dict[str, float], marks: Marks, reaches: Sequence[float]
    ) -> list[Metric]:
        """One for each reach."""
        marked = self._marked(marks)[: self._anchor_count * 3 // 4]
        anchors = distinct(marked, self._sample)[: self._anchor_count]
        joined, places = _join(select(self._features, anchors), branches, weights)
        graph = feedback_graph(places, marks.among(anchors))
        return [
            joined.then(Anchors.of(places, pull), UnitLength())
            for pull in pulls(places, graph, reaches)
        ]

    def _marked(self, marks: Marks) -> Indices:
        """Session by session, so that a cut keeps pairs whole. Heavier sessions tend to lead."""
        order = np.argsort(np.random.default_rng(self._seed).random(len(marks)) / marks.weights)
        return distinct((marks.relevant + marks.irrelevant)[order].indices)


def _join(
    features: Features, branches: Branches, weights: dict[str, float]
) -> tuple[Metric, Vectors]:
    """The weighted branches, cut to their principal components, and where `features` land."""
    names = tuple(name for name in features if weights[name])
    outputs = [apply_steps(branches[name], features[name]) for name in names]
    scale = np.repeat([weights[name] ** 0.5 for name in names], [o.shape[1] for o in outputs])
    vectors = np.hstack(outputs)
    weighting = Affine(vectors.mean(axis=0), scale.astype(np.float32))
    vectors = weighting(vectors)
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    reduction = Linear(components[:, :_DIMENSIONS].copy()), UnitLength()
    side_by_side = SideBySide(
        tuple(features[name].shape[1] for name in names), tuple(branches[name] for name in names)
    )
    return Metric(names, (side_by_side, weighting, *reduction)), apply_steps(reduction, vectors)
