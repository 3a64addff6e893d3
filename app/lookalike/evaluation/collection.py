"""Pictures whose categories are known."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from lookalike.arrays import Indices, Vectors
from lookalike.evaluation.measures import Hits, Labels
from lookalike.evaluation.ranking import Costs, rank
from lookalike.learning.metric import Features
from lookalike.learning.registry import Parts
from lookalike.learning.untrained import untrained_metric


@dataclass(frozen=True)
class Collection:
    features: Features
    labels: Labels
    parts: Parts

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def categories(self) -> int:
        return len(np.unique(self.labels))

    def concatenated(self) -> Self:
        """All features as one, whose parts they become, so that none counts as the strongest."""
        widths = (self.parts.get(name) or (rows.shape[1],) for name, rows in self.features.items())
        joined = {"joined": np.hstack(list(self.features.values()))}
        return type(self)(joined, self.labels, {"joined": tuple(chain.from_iterable(widths))})

    def untrained_space(self) -> Vectors:
        return untrained_metric(self.features).transform(self.features)

    def hits(self, costs: Costs, queries: Indices, pool: Indices, depth: int) -> Hits:
        hits: Hits = self.labels[rank(costs, queries, pool, depth)] == self.labels[queries, None]
        return hits
