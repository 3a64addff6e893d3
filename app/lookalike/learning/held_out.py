"""Judging a metric by sessions that it did not learn from.

A marked picture's distance is its mean squared distance to the session's other relevant pictures.
The session's score is the share of its (relevant, irrelevant) pairs in which the relevant picture
is the nearer: 0.5 is chance, 1 is perfect.
"""

from dataclasses import replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.stats import rankdata

from lookalike.arrays import Indices, Vectors
from lookalike.learning.base import select
from lookalike.learning.constraints import MINIMUM_SESSIONS, Marks
from lookalike.learning.metric import Features, Metric
from lookalike.learning.neighbours import nearest_among
from lookalike.learning.untrained import untrained_metric

type Scores = NDArray[np.float64]

FOLDS = 3
_MOST_JUDGED = 1500
_PAGE = 20


def picture_hashes(features: Features, seed: int) -> NDArray[np.float64]:
    """A number for each picture that its row number does not affect, so that runs are alike."""
    strongest = np.ascontiguousarray(next(iter(features.values())))
    hashes = np.array([crc32(row) for row in strongest], dtype=np.uint64)
    mixed = (hashes ^ np.uint64(seed % 2**32)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(32)).astype(np.float64)


def fingerprints(features: Features, marks: Marks, seed: int) -> NDArray[np.float64]:
    """A whole number for each session, which depends only on what was marked how."""
    hashes = picture_hashes(features, seed)
    sums: NDArray[np.float64] = marks.relevant @ hashes + marks.irrelevant @ (hashes // 7)
    return sums


def lottery(prints: NDArray[np.float64], weights: NDArray[np.float64]) -> Indices:
    """The sessions in random order, heavier ones tending to come first."""
    return np.argsort((1 + prints % 65521) / weights, kind="stable")


class Fold:
    """Some sessions to score, and all the sessions that may be learned from meanwhile."""

    def __init__(self, judged: Marks, sessions: Indices, training: NDArray[np.bool_]) -> None:
        self.sessions, self.training = sessions, training
        judged = judged[sessions]
        self.pictures = np.union1d(judged.relevant.indices, judged.irrelevant.indices)
        marks = judged.among(self.pictures)
        self._liked, self._liked_counts = marks.relevant, marks.relevant_counts
        signs = (marks.relevant - marks.irrelevant).tocoo()
        # The query was not chosen as the results were, so it is a reference and is not scored.
        scored = signs.col != marks.queries[signs.row]
        self._session, self._picture = signs.row[scored], signs.col[scored]
        self.relevant = signs.data[scored] > 0
        """For each scored mark."""
        self.mark_weights = marks.weights[self._session]

    def distances(self, vectors: Vectors) -> Scores:
        """For each scored mark, given the vectors of `pictures`."""
        points = vectors - vectors.mean(axis=0, dtype=np.float64)
        norms = np.vecdot(points, points)
        counts = self._liked_counts[self._session]
        inner = np.vecdot(points[self._picture], (self._liked @ points)[self._session])
        sums = counts * norms[self._picture] - 2 * inner + (self._liked @ norms)[self._session]
        means: Scores = sums / (counts - self.relevant)
        return means

    def centred(self, values: Scores) -> Scores:
        """Each mark's value less the mean of its session."""
        centred: Scores = values - (self._totals(values) / self._totals(1.0))[self._session]
        return centred

    def scores(self, vectors: Vectors) -> Scores:
        """For each of `sessions`, by the Mann-Whitney sum of ranks."""
        order = rankdata(self.distances(vectors).round(9))
        ranks = self.centred(rankdata(order + self._session * float(len(order))))
        pairs = self._totals(self.relevant) * self._totals(~self.relevant)
        scores: Scores = 0.5 - self._totals(ranks * self.relevant) / pairs
        return scores

    def _totals(self, values: Scores | NDArray[np.bool_] | float) -> Scores:
        weights = np.broadcast_to(values, self._session.shape)
        return np.bincount(self._session, weights).astype(np.float64)


class Judge:
    """Splits a log into folds. A session stays in its fold as the log grows."""

    def __init__(self, features: Features, marks: Marks, seed: int) -> None:
        self._features = features
        self.fingerprints = fingerprints(features, marks, seed)
        order = lottery(self.fingerprints, marks.weights)
        judged = marks
        if np.count_nonzero(_information(judged)) < MINIMUM_SESSIONS:
            judged = _with_unmarked_results(features, marks, order[:_MOST_JUDGED])
        information = _information(judged)
        chosen = order[information[order] > 0][:_MOST_JUDGED]
        self.weights = np.zeros(len(marks))
        """How much each session's score counts. 0 for those that are not scored."""
        self.weights[chosen] = (marks.weights * information)[chosen]
        fold_of = self.fingerprints % FOLDS
        self.folds = [
            Fold(judged, chosen[fold_of[chosen] == fold], fold_of != fold)
            for fold in np.unique(fold_of[chosen])
        ]

    def blank(self) -> Scores:
        return np.full(len(self.weights), np.nan)

    def scores(self, metric: Metric, folds: list[Fold] | None = None) -> Scores:
        """For each session of the log; NaN where it is not scored."""
        scores = self.blank()
        for fold in folds or self.folds:
            vectors = metric.transform(select(self._features, fold.pictures))
            scores[fold.sessions] = fold.scores(vectors)
        return scores

    def mean(self, scores: Scores) -> tuple[float, float]:
        """The weighted mean of the scores that there are, and its standard error."""
        known = np.isfinite(scores) & (self.weights > 0)
        if known.sum() < 2:
            return 0.0, np.inf
        shares = self.weights[known] / self.weights[known].sum()
        mean = float(shares @ scores[known])
        variance = np.sum((shares * (scores[known] - mean)) ** 2) / (1 - shares @ shares)
        return mean, float(np.sqrt(variance))


def _information(marks: Marks) -> Scores:
    """Inverse to the variance of each session's score. 0 if it has nothing to put in order."""
    relevant = (marks.relevant_counts - (marks.queries >= 0)) * (marks.relevant_counts > 1)
    irrelevant = marks.irrelevant_counts
    return relevant * irrelevant / (relevant + irrelevant + 1)


def _with_unmarked_results(features: Features, marks: Marks, sessions: Indices) -> Marks:
    """For users who mark one kind only: the rest of the first page stands in for the other kind."""
    sessions = sessions[marks.queries[sessions] >= 0]
    space = untrained_metric(features).transform(features)
    pages, _ = nearest_among(space[marks.queries[sessions]], space, _PAGE + 1)
    places = np.repeat(sessions, pages.shape[1]), pages.ravel()
    shown = csr_array((np.ones(pages.size, dtype=np.float32), places), shape=marks.relevant.shape)
    unmarked = (shown - marks.relevant - marks.irrelevant).maximum(0)
    no_relevant, no_irrelevant = marks.relevant_counts < 2, marks.irrelevant_counts == 0
    return replace(
        marks,
        relevant=marks.relevant + diags_array(1.0 * (no_relevant > no_irrelevant)) @ unmarked,
        irrelevant=marks.irrelevant + diags_array(1.0 * (no_irrelevant > no_relevant)) @ unmarked,
    )
