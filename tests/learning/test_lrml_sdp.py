import sys

import numpy as np
import pytest

from lookalike.errors import InvalidInputError, TooLargeError, UnavailableError
from lookalike.learning import LRML, LRMLSDP
from lookalike.learning.lrml_sdp import solve_programme
from tests.learning.toy_log import SESSIONS, X


def test_the_optimum_is_the_inverse_scaled_to_a_determinant_of_one():
    cost = np.cov(X.T)
    expected = np.linalg.inv(cost) * np.linalg.det(cost) ** (1 / len(cost))
    np.testing.assert_allclose(solve_programme(cost), expected, atol=5e-3)


def test_an_indefinite_cost_is_unbounded():
    with pytest.raises(InvalidInputError, match="unbounded"):
        solve_programme(np.diag([1.0, -1.0, 2.0]))


def test_both_solvers_give_the_same_similarities():
    conic, closed = LRMLSDP().fit_transform(X, SESSIONS), LRML().fit_transform(X, SESSIONS)
    np.testing.assert_allclose(conic @ conic.T, closed @ closed.T, atol=5e-3)


def test_a_programme_that_would_run_for_hours_is_refused():
    with pytest.raises(TooLargeError, match="lrml finds the same"):
        solve_programme(np.eye(1201))


def test_a_missing_solver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "scs", None)
    with pytest.raises(UnavailableError, match="sdp extra"):
        LRMLSDP().fit(X, SESSIONS)
