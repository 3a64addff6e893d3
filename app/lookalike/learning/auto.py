"""The default learner: LRML on each feature, weighted, then moved along the feedback graph."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.learning.base import Learner, picture_count, select
from lookalike.learning.branch import Branch
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import feedback_graph, pulls
from lookalike.learning.held_out import Judge, Scores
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
from lookalike.learning.weighting import feature_weights

type Branches = dict[str, tuple[Step, ...]]

# These bound the time to train, and the time to place a picture.
_MOST_MARKED = 40_000
_SAMPLE = 5_000
_ANCHORS = 6_000
_DIMENSIONS = 256

_REACHES = (0.8, 0.4)


class Auto(Learner):
    """Chooses `weights_` for the features and the graph's `reach_` on held-out sessions."""

    weights_: dict[str, float]
    reach_: float

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def learn(self, features: Features, marks: Marks) -> Metric:
        judge = Judge(features, marks, self.seed)
        fitter = _Fitter(features, marks, np.random.default_rng(self.seed))
        folds = [(fold, fitter.branches(marks[fold.training])) for fold in judge.folds]

        margins = [
            np.column_stack(by_feature)
            for fold, branches in folds
            for by_feature in zip(
                *(judge.margins(Metric((n,), steps), fold.pages) for n, steps in branches.items()),
                strict=True,
            )
        ]
        evidence = judge.weights[[page.session for fold in judge.folds for page in fold.pages]]
        weights = feature_weights(margins, evidence, len(features))
        self.weights_ = dict(zip(features, weights.tolist(), strict=True))

        trials = [
            (fitter.metrics(branches, self.weights_, marks[fold.training], _REACHES), fold.pages)
            for fold, branches in folds
        ]
        scores = {
            reach: judge.scores(*((metrics[reach], pages) for metrics, pages in trials))
            for reach in _REACHES
        }
        self.reach_ = _best_reach(judge, scores)

        metrics = fitter.metrics(fitter.branches(marks), self.weights_, marks, [self.reach_])
        return replace(metrics[self.reach_], record=judge.record(scores[self.reach_]))


def _best_reach(judge: Judge, scores: dict[float, Scores]) -> float:
    """The first, unless another is clearly better."""

    def sure_gain(reach: float) -> float:
        gain, error = judge.mean(scores[reach] - scores[_REACHES[0]])
        return gain - 2 * error

    return max(scores, key=sure_gain)


class _Fitter:
    """Fits to any part of one log, on a bounded number of its pictures."""

    def __init__(self, features: Features, marks: Marks, rng: np.random.Generator) -> None:
        self._shuffled = rng.permutation(picture_count(features))
        self._seed = rng.integers(2**32)
        sample = self._shuffled[:_SAMPLE]
        self._rows = np.union1d(sample, self._marked(marks)[:_MOST_MARKED])
        self._features = features
        self._branches = {
            name: Branch(vectors, self._rows.searchsorted(sample))
            for name, vectors in select(features, self._rows).items()
        }

    def branches(self, marks: Marks) -> Branches:
        marks = marks.among(self._rows)
        return {name: branch.fit(marks) for name, branch in self._branches.items()}

    def metrics(
        self, branches: Branches, weights: dict[str, float], marks: Marks, reaches: Sequence[float]
    ) -> dict[float, Metric]:
        anchors = _distinct(self._marked(marks)[: _ANCHORS * 3 // 4], self._shuffled)[:_ANCHORS]
        joined, places = _join(select(self._features, anchors), branches, weights)
        graph = feedback_graph(places, marks.among(anchors))
        return {
            reach: joined.then(Anchors.of(places, pulls(places, graph, reach)), UnitLength())
            for reach in reaches
        }

    def _marked(self, marks: Marks) -> Indices:
        """Session by session, so that a cut keeps pairs whole. Heavier sessions tend to lead."""
        order = np.argsort(np.random.default_rng(self._seed).random(len(marks)) / marks.weights)
        return _distinct((marks.relevant + marks.irrelevant)[order].indices)


def _join(
    features: Features, branches: Branches, weights: dict[str, float]
) -> tuple[Metric, Vectors]:
    """The weighted branches, cut to their principal components, and where `features` land."""
    names = tuple(name for place, name in enumerate(features) if weights[name] or not place)
    outputs = [apply_steps(branches[name], features[name]) for name in names]
    scale = np.repeat([weights[name] ** 0.5 for name in names], [o.shape[1] for o in outputs])
    vectors = np.hstack(outputs)
    weighting = Affine(vectors.mean(axis=0), scale.astype(np.float32))
    vectors = weighting(vectors)
    components = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIMENSIONS:]
    reduction = Linear(np.ascontiguousarray(components)), UnitLength()
    side_by_side = SideBySide(
        tuple(features[name].shape[1] for name in names), tuple(branches[name] for name in names)
    )
    return Metric(names, (side_by_side, weighting, *reduction)), apply_steps(reduction, vectors)


def _distinct(*rows: Indices) -> Indices:
    """In order of first appearance."""
    joined = np.concat(rows)
    return joined[np.sort(np.unique(joined, return_index=True)[1])]
