"""Efficient multi-modal geometric mean metric learning."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lookalike.errors import InvalidInputError
from lookalike.learning.gmml import Geodesic
from lookalike.learning.registry import Parts
from lookalike.learning.ugmml import UGMML


class EMGMML(UGMML):
    """GMML for each modality, with learned weights. A larger `gamma` evens the weights out."""

    def __init__(
        self, t: float = 0.2, ridge: float = 0.1, gamma: float = 0.5, parts: Parts | None = None
    ) -> None:
        super().__init__(t, ridge, parts)
        self.gamma = gamma

    def weigh(self, geodesics: Sequence[Geodesic]) -> NDArray[np.float64]:
        # Raw costs mostly measure a modality's width and spectrum. So each is divided by what it
        # would be if the marks told nothing, with similar pairs as far apart as dissimilar ones.
        costs = [
            path.cost(self.t) / Geodesic(path.dissimilar, path.dissimilar).cost(self.t)
            for path in geodesics
        ]
        return cheapest_weights(np.array(costs), self.gamma)


def cheapest_weights(costs: NDArray[np.float64], gamma: float) -> NDArray[np.float64]:
    """Minimise w . costs + gamma |w|^2 on the simplex (equation 14), which is a projection."""
    if gamma <= 0:
        raise InvalidInputError("gamma must be above 0.")
    target = -costs / (2 * gamma)
    levels = (np.sort(target)[::-1].cumsum() - 1) / np.arange(1, len(costs) + 1)
    weights: NDArray[np.float64] = np.maximum(target - levels.max(), 0)
    return weights
