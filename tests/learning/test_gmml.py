"""GMML and its two multi-modal forms."""

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from scipy.optimize import minimize

from lookalike.errors import InvalidInputError
from lookalike.learning import EMGMML, GMML, UGMML
from lookalike.learning.emgmml import cheapest_weights
from lookalike.learning.gmml import Geodesic
from tests.learning.toy_log import (
    DISSIMILAR,
    SESSIONS,
    SIMILAR,
    X,
    gaps,
    learned_matrix,
    mean_scatter,
)

S, D = mean_scatter(gaps(SIMILAR)), mean_scatter(gaps(DISSIMILAR))
HALVES = {"X": (3, 3)}


def test_the_midpoint_solves_the_regularised_riccati_equation():
    matrix = learned_matrix(GMML(t=0.5, ridge=0.3))
    prior = 0.3 * np.trace(D) / 6 * np.eye(6)
    np.testing.assert_allclose(matrix @ (S + prior) @ matrix, D + prior, atol=1e-5)


@pytest.mark.parametrize("t", [0, 0.2, 0.9, 1])
def test_t_divides_the_riemannian_distance_between_the_ends(t):
    def distance(left, right):
        return np.linalg.norm(np.log(eigvalsh(left, right)))

    geodesic = Geodesic(S, D)
    matrix = geodesic.factor(t) @ geodesic.factor(t).T
    cost = np.trace(matrix @ S) + np.trace(np.linalg.solve(matrix, D))
    assert geodesic.cost(t) == pytest.approx(cost)
    whole = distance(np.linalg.inv(S), D)
    assert distance(np.linalg.inv(S), matrix) == pytest.approx(t * whole, abs=1e-8)
    assert distance(matrix, D) == pytest.approx((1 - t) * whole, abs=1e-8)


@pytest.mark.parametrize("gamma", [0.01, 0.5, 100])
def test_weights_agree_with_a_general_solver(gamma):
    costs = np.array([1.2, 2.0, 1.0, 1.5])
    expected = minimize(
        lambda w: w @ costs + gamma * w @ w,
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    np.testing.assert_allclose(cheapest_weights(costs, gamma), expected.x, atol=1e-5)


def test_the_modality_that_explains_the_marks_weighs_most():
    assert EMGMML(gamma=0.1, parts=HALVES).fit(X, SESSIONS).weights_[0] > 0.6


def test_weights_do_not_favour_the_narrowest_modality():
    noise = np.random.default_rng(1).normal(size=(len(X), 10))
    weights = EMGMML(parts={"X": (2, 8)}).fit(noise, SESSIONS).weights_
    assert weights == pytest.approx([0.5, 0.5], abs=0.1)


def test_one_modality_is_gmml_and_a_large_gamma_is_ugmml():
    np.testing.assert_allclose(
        UGMML().fit_transform(X, SESSIONS), GMML().fit_transform(X, SESSIONS), atol=1e-5
    )
    np.testing.assert_allclose(
        EMGMML(gamma=1e6, parts=HALVES).fit_transform(X, SESSIONS),
        UGMML(parts=HALVES).fit_transform(X, SESSIONS),
        atol=1e-5,
    )


def test_parts_must_add_up_to_the_feature():
    with pytest.raises(InvalidInputError, match="6 columns"):
        UGMML(parts={"X": (3, 2)}).fit(X, SESSIONS)
