"""Judging a metric by sessions that it did not learn from.

Each relevant picture of a session takes a turn as the query. The session's score is how often
another relevant picture is then nearer than an irrelevant one: 0.5 is chance, 1 is perfect.
"""

from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from lookalike.arrays import Indices, Vectors
from lookalike.learning.base import select
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features, Metric, Record
from lookalike.learning.neighbours import nearest_among
from lookalike.learning.untrained import untrained_metric

type Scores = NDArray[np.float64]

_FOLDS = 3
_MOST_JUDGED = 1500
_PAGE = 20


@dataclass(frozen=True)
class Page:
    """The marks of one session, up to a page of each kind."""

    session: int
    query: Indices
    """One row, or none for a search by words."""
    relevant: Indices
    irrelevant: Indices

    @classmethod
    def of(cls, marks: Marks, session: int) -> Self:
        relevant, irrelevant = (
            side.indices[side.indptr[session] : side.indptr[session + 1]]
            for side in (marks.relevant, marks.irrelevant)
        )
        is_query = relevant == marks.queries[session]
        return cls(session, relevant[is_query], relevant[~is_query][:_PAGE], irrelevant[:_PAGE])

    @property
    def rows(self) -> Indices:
        return np.concat([self.relevant, self.query, self.irrelevant])

    @property
    def information(self) -> float:
        """Inverse to the variance of the score. 0 if there is nothing to put in order."""
        if len(self.relevant) + len(self.query) < 2:
            return 0
        return len(self.relevant) * len(self.irrelevant) / len(self.rows)

    def margins(self, vectors: Vectors) -> Scores:
        """By how much the relevant picture is nearer in each comparison, given `rows`' vectors."""
        liked = len(self.relevant) + len(self.query)
        squared: Scores = cdist(vectors[:liked], vectors, "sqeuclidean")
        # The real query is never the one compared: the results were chosen for being near it.
        turns, others = np.nonzero(~np.eye(liked, len(self.relevant), dtype=bool))
        return (squared[turns, liked:] - squared[turns, others, None]).ravel()


@dataclass(frozen=True)
class Fold:
    pages: list[Page]
    training: NDArray[np.bool_]
    """The sessions that a metric may learn from, if these pages are to judge it."""


class Judge:
    """Splits a log into folds by what was marked, so a session keeps its fold as the log grows."""

    def __init__(self, features: Features, marks: Marks, seed: int) -> None:
        self._features, self._marks = features, marks
        self._fingerprints = _fingerprints(next(iter(features.values())), marks)
        # Repeats of a session are no further evidence.
        prints, first, repeats = np.unique(
            self._fingerprints, return_index=True, return_inverse=True
        )
        draws = (prints + seed % 2**16) % 65521
        lottery = first[np.argsort((1 + draws) / marks.weights[first])][:_MOST_JUDGED]
        pages = _completed([Page.of(marks, session) for session in lottery], features)
        self.pages = [page for page in pages if page.information]
        self.weights = np.zeros(len(marks))
        """How much each session's score counts."""
        for page in self.pages:
            self.weights[page.session] = marks.weights[page.session] * page.information
        self.flood = marks.weights < 1
        """The sessions of a contributor who has more than all the others."""
        fold_of = draws[repeats] % _FOLDS
        self.folds = [
            Fold(held, fold_of != fold)
            for fold in range(_FOLDS)
            if (held := [page for page in self.pages if fold_of[page.session] == fold])
        ]

    def margins(self, metric: Metric, pages: list[Page]) -> list[Scores]:
        if not pages:
            return []
        rows = np.unique(np.concat([page.rows for page in pages]))
        vectors = metric.transform(select(self._features, rows))
        return [page.margins(vectors[rows.searchsorted(page.rows)]) for page in pages]

    def scores(self, *trials: tuple[Metric, list[Page]]) -> Scores:
        """For each session of the log, NaN unless it is among the pages given."""
        scores = np.full(len(self.weights), np.nan)
        for metric, pages in trials:
            for page, margins in zip(pages, self.margins(metric, pages), strict=True):
                scores[page.session] = (1 + np.sign(margins.round(9)).mean()) / 2
        return scores

    def record(self, scores: Scores) -> Record:
        return Record(self._fingerprints, scores)

    def fair_scores(self, metric: Metric) -> Scores:
        """Sessions that the metric learned from score as they did while they were held out."""
        scores = self.scores((metric, self.pages))
        earlier = dict(zip(metric.record.fingerprints, metric.record.scores, strict=True))
        prints = _fingerprints(self._features[metric.features[0]], self._marks)
        return np.array([earlier.get(*pair) for pair in zip(prints, scores, strict=True)])

    def mean(self, scores: Scores) -> tuple[float, float]:
        """The weighted mean of the scores that there are, and its standard error."""
        known = np.isfinite(scores) & (self.weights > 0)
        if known.sum() < 2:
            return 0.0, np.inf
        shares = self.weights[known] / self.weights[known].sum()
        mean = float(shares @ scores[known])
        variance = np.sum((shares * (scores[known] - mean)) ** 2) / (1 - shares @ shares)
        return mean, float(np.sqrt(variance))


def _fingerprints(vectors: Vectors, marks: Marks) -> Indices:
    """A number for each session that depends on what was marked how, and not on row numbers."""
    hashes = np.array([crc32(row) for row in np.ascontiguousarray(vectors)], dtype=np.float64)
    sums: Scores = marks.relevant @ hashes + marks.irrelevant @ (hashes // 7)
    return sums.astype(np.int64)


def _completed(pages: list[Page], features: Features) -> list[Page]:
    """Many users mark only what they like. The rest of their first page is the next best thing."""
    partial = [p for p in pages if len(p.query) and not len(p.irrelevant) and len(p.rows) <= _PAGE]
    if not partial:
        return pages
    space = untrained_metric(features).transform(features)
    shown, _ = nearest_among(space[[page.query[0] for page in partial]], space, _PAGE + 1)
    completed = {
        page.session: Page(page.session, page.query, page.relevant, np.setdiff1d(rows, page.rows))
        for page, rows in zip(partial, shown, strict=True)
    }
    return [completed.get(page.session, page) for page in pages]
