"""How much each feature should count, and how much it does."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from lookalike.learning.base import probes
from lookalike.learning.constraints import Matrix
from lookalike.learning.held_out import Scores
from lookalike.learning.metric import Features, Metric

_COMPARISONS_PER_SESSION = 100
_PRIOR_STRENGTH = 5


def feature_weights(margins: Sequence[Matrix], evidence: Scores, features: int) -> Scores:
    """Shares of the squared distance, which add up to 1.

    `margins` has a matrix for each held-out session: a row per comparison, a column per feature.
    The weights are those of a logistic regression, which is not misled by the marked pictures
    having been chosen by one of the features. Where evidence is scarce, stronger features lead.
    """
    prior: Scores = 1 / np.arange(1, features + 1) ** 2
    prior /= prior.sum()
    if features == 1 or not margins:
        return prior
    kept = [rows[:: 1 + len(rows) // _COMPARISONS_PER_SESSION] for rows in margins]
    counts = np.array([len(rows) for rows in kept])
    comparisons, importance = np.vstack(kept), np.repeat(evidence / counts, counts)

    def loss(weights: Scores) -> tuple[float, Scores]:
        fit, shares = comparisons @ weights, weights / weights.sum()
        departure = shares - prior
        value = _PRIOR_STRENGTH * departure @ departure / 2 - importance @ log_expit(fit)
        slope = _PRIOR_STRENGTH * (departure - shares @ departure) / weights.sum()
        return value, slope - (importance * expit(-fit)) @ comparisons

    # The strongest feature never drops out, which also keeps the sum above zero.
    bounds = [(0.05, None), *[(0, None)] * (features - 1)]
    weights: Scores = minimize(loss, prior, jac=True, bounds=bounds).x
    return weights / weights.sum()


def influence(metric: Metric, features: Features) -> dict[str, float]:
    """For a learner without weights: how far pictures move if one feature alone is swapped."""
    sample = probes(features)
    swapped = np.random.default_rng(0).permutation(len(sample[metric.features[0]]))
    places = metric.transform(sample)
    moves = {
        name: float(np.sum((metric.transform(sample | {name: rows[swapped]}) - places) ** 2))
        for name, rows in sample.items()
    }
    return {name: move / (sum(moves.values()) or 1) for name, move in moves.items()}
