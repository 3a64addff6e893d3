"""The EMGMML paper's protocol: learn from labels, tune on one split and query with another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from time import process_time
from typing import Self

import numpy as np

from lookalike.arrays import Indices
from lookalike.errors import InvalidInputError, LookalikeError
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.measures import Labels, emgmml_average_precisions
from lookalike.evaluation.ranking import Costs, euclidean_costs
from lookalike.evaluation.results import Run, relative_gain
from lookalike.learning.baselines.ranker import Ranker
from lookalike.learning.registry import make_learner
from lookalike.learning.sessions import Session

TOP_RANKS = (1, 2, 3, 4, 5)
# The paper cuts rankings at 10 for its 5,000 pictures, and at the category's size for its 800.
LARGE_COLLECTION, LARGE_CUT = 2000, 10
SMALLEST_CATEGORY = 5

_GEODESIC = {"t": [step / 10 for step in range(11)]}
_GRAPH = {"neighbours": [5, 10, 15, 20]}
GRIDS: Mapping[str, Mapping[str, Sequence[float]]] = {
    "gmml": _GEODESIC,
    "ugmml": _GEODESIC,
    "emgmml": _GEODESIC | {"gamma": [10.0**power for power in range(-4, 5)]},
    "lrml": _GRAPH,
    "lrml-sdp": _GRAPH,
    "omks": {
        "gamma": [0.1, 0.5, 2],
        "aggressiveness": [0.001, 0.003, 0.01],
        "discount": [0.9, 0.99, 0.999],
    },
}


@dataclass(frozen=True)
class Split:
    """Of each category: 5% labelled, 45% unlabelled, 10% validation, 10% queries, 30% pool."""

    labelled: Indices
    unlabelled: Indices
    validation: Indices
    queries: Indices
    pool: Indices

    @classmethod
    def draw(cls, labels: Labels, rng: np.random.Generator) -> Self:
        shares = []
        for category in np.unique(labels):
            rows = rng.permutation(np.flatnonzero(labels == category))
            if len(rows) < SMALLEST_CATEGORY:
                raise InvalidInputError(
                    f"The emgmml protocol needs {SMALLEST_CATEGORY} pictures of each category, "
                    f"and {category} has {len(rows)}."
                )
            # Even a small category needs a similar pair, and a picture in each tested part.
            labelled, tenth = max(2, round(len(rows) / 20)), max(1, round(len(rows) / 10))
            training = max(labelled, len(rows) // 2)
            shares.append(np.split(rows, [labelled, training, *(training + tenth * np.r_[1, 2])]))
        return cls(*(np.concat(share) for share in zip(*shares, strict=True)))


@dataclass(frozen=True)
class _Trial:
    collection: Collection
    split: Split
    seed: int

    def fit(self, name: str, settings: Mapping[str, float]) -> tuple[Costs, float]:
        """The ranking that `name` learns, and the seconds that it took."""
        collection, labelled = self.collection, self.split.labelled
        learner = make_learner(name, parts=collection.parts, seed=self.seed).set_params(**settings)
        start = process_time()
        if isinstance(learner, Ranker):
            # It ranks only what it was fitted on, so it sees every picture, but no more labels.
            learner.fit(collection.features, self._sessions(labelled))
            return learner.costs, process_time() - start
        training = np.concat([labelled, self.split.unlabelled])
        features = {feature: rows[training] for feature, rows in collection.features.items()}
        learner.fit(features, self._sessions(np.arange(len(labelled))))
        seconds = process_time() - start
        return euclidean_costs(learner.transform(collection.features)), seconds

    def tune(self, name: str) -> dict[str, float]:
        """The best value of each setting on the validation queries, one setting after another."""
        best: dict[str, float] = {}
        for setting, values in GRIDS.get(name, {}).items():
            rankings = (self.fit(name, best | {setting: value})[0] for value in values)
            scores = [self.score(costs, self.split.validation) for costs in rankings]
            best[setting] = values[int(np.argmax(scores))]
        return best

    def score(self, costs: Costs, queries: Indices) -> float:
        labels, pool = self.collection.labels, self.split.pool
        large = len(labels) > LARGE_COLLECTION
        cuts = LARGE_CUT if large else (labels[queries, None] == labels[pool]).sum(axis=1)
        hits = self.collection.hits(costs, queries, pool, int(np.max(cuts)))
        return float(emgmml_average_precisions(hits, cuts).mean())

    def _sessions(self, rows: Indices) -> list[Session]:
        """One per category, so every labelled pair counts. `rows` numbers the labelled pictures."""
        labels = self.collection.labels[self.split.labelled]
        return [
            Session(rows[labels == category].tolist(), rows[labels != category].tolist())
            for category in np.unique(labels)
        ]


def run_split(collection: Collection, learners: Sequence[str], seed: int) -> Iterator[Run]:
    """One run for each learner."""
    split = Split.draw(collection.labels, np.random.default_rng(seed))
    trial = _Trial(collection.concatenated(), split, seed)
    euclidean, _ = trial.fit("euclidean", {})
    untrained = trial.score(euclidean, split.queries)
    for name in learners:
        try:
            tuned, rejected = trial.tune(name), None
            costs, seconds = trial.fit(name, tuned)
        except LookalikeError as error:
            tuned, rejected, costs, seconds = {}, str(error), euclidean, 0
        score = trial.score(costs, split.queries)
        top = collection.hits(costs, split.queries, split.pool, TOP_RANKS[-1])
        precision = {k: float(top[:, :k].mean()) for k in TOP_RANKS}
        gain = relative_gain(score, untrained)
        yield Run(name, seed, score, gain, precision, seconds, rejected=rejected, tuned=tuned)
