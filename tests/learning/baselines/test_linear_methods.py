"""Each method against the optimality condition of its objective, or an independent solver."""

import numpy as np
import pytest
from scipy.linalg import eigvalsh
from scipy.optimize import approx_fprime, minimize
from scipy.spatial.distance import pdist
from scipy.special import expit, softmax
from scipy.stats import bernoulli
from sklearn.manifold import ClassicalMDS

from lookalike.arrays import unit_length
from lookalike.learning import (
    DCA,
    MDS,
    OASIS,
    PCA,
    RCA,
    RML,
    SERAPH,
    DMLEig,
    Mahalanobis,
    Xing,
)
from lookalike.learning.baselines.dml_eig import SMOOTHING
from lookalike.learning.baselines.sampling import dissimilar_pairs, similar_pairs, triplets
from tests.learning.toy_log import (
    CHUNKLETS,
    DISSIMILAR,
    MARKS,
    SESSIONS,
    SIMILAR,
    X,
    assert_proportional,
    gaps,
    learned_matrix,
    mean_scatter,
)

S, D = mean_scatter(gaps(SIMILAR)), mean_scatter(gaps(DISSIMILAR))
WITHIN = mean_scatter(np.vstack([X[rows] - X[rows].mean(axis=0) for rows in CHUNKLETS]))


def squares(matrix, pairs):
    return np.einsum("ij,jk,ik->i", gaps(pairs), matrix, gaps(pairs))


def weighted_scatter(weights):
    return (gaps(DISSIMILAR).T * weights) @ gaps(DISSIMILAR)


def test_mahalanobis_agrees_with_scipy():
    distances = pdist(X @ Mahalanobis(ridge=0).factor(X, MARKS))
    assert_proportional(distances, pdist(X, "mahalanobis"))


def test_pca_keeps_the_most_variance_that_a_projection_can():
    factor = PCA(dimensions=2).factor(X, MARKS)
    np.testing.assert_allclose(factor.T @ factor, np.eye(2), atol=1e-9)
    assert np.trace(np.cov((X @ factor).T)) == pytest.approx(eigvalsh(np.cov(X.T))[-2:].sum())


def test_mds_agrees_with_classical_scaling_of_the_distance_matrix():
    expected = pdist(ClassicalMDS(3).fit_transform(X))
    np.testing.assert_allclose(pdist(X @ MDS(dimensions=3).factor(X, MARKS)), expected, atol=1e-4)


def test_rca_whitens_the_chunklets():
    assert_proportional(learned_matrix(RCA(ridge=0)) @ WITHIN, np.eye(6))


def test_dca_reaches_the_largest_ratio_of_determinants():
    offsets = [
        X[s.irrelevant] - X[rows].mean(axis=0) for s, rows in zip(SESSIONS, CHUNKLETS, strict=True)
    ]
    between = mean_scatter(np.vstack(offsets))

    def loss(flat):
        factor = flat.reshape(6, 3)
        inner, outer = (np.linalg.slogdet(factor.T @ m @ factor)[1] for m in (WITHIN, between))
        return inner - outer

    best = minimize(loss, np.random.default_rng(0).normal(size=18), jac="3-point").fun
    assert loss(DCA(share=0.5, ridge=0).factor(X, MARKS)) == pytest.approx(best, abs=1e-4)


def test_rml_meets_the_kkt_conditions():
    matrix = learned_matrix(RML(gamma_s=1))
    gradient = matrix + 6 * S / np.trace(S) - 6 * D / np.trace(D)
    assert eigvalsh(gradient)[0] > -1e-6
    assert np.vdot(gradient, matrix) == pytest.approx(0, abs=1e-6)
    assert 0 < np.linalg.matrix_rank(matrix, tol=1e-6) < 6


def test_no_feasible_direction_improves_on_xing():
    matrix = learned_matrix(Xing(ridge=0))
    matrix /= np.vdot(matrix, S)
    gradient = weighted_scatter(squares(matrix, DISSIMILAR) ** -0.5)
    assert eigvalsh(gradient, S)[-1] == pytest.approx(np.vdot(gradient, matrix), rel=1e-3)


def test_dml_eig_closes_the_duality_gap_up_to_its_smoothing():
    matrix = learned_matrix(DMLEig(ridge=0, iterations=500))
    distances = squares(matrix / np.vdot(matrix, S), DISSIMILAR)
    weights = softmax(-distances / SMOOTHING)
    # Any weights bound the best possible least distance by this eigenvalue.
    bound = eigvalsh(weighted_scatter(weights), S)[-1]
    assert bound == pytest.approx(weights @ distances, rel=1e-2)
    assert 0 <= bound - distances.min() < 3 * SMOOTHING


def test_seraph_stops_where_its_objective_is_flat():
    rng = np.random.default_rng(0)
    marked = len(similar_pairs(MARKS, rng)) + len(dissimilar_pairs(MARKS, rng))
    unmarked = rng.integers(len(X), size=(marked, 2))

    def objective(flat):
        matrix = flat.reshape(6, 6) @ flat.reshape(6, 6).T
        alike, unlike, unknown = (
            expit(1 - squares(matrix, pairs)) for pairs in (SIMILAR, DISSIMILAR, unmarked)
        )
        likelihood = np.log(alike).sum() + np.log1p(-unlike).sum()
        return -likelihood + 0.5 * bernoulli.entropy(unknown).sum() + 2 * np.trace(matrix)

    found = SERAPH(entropy=0.5, sparsity=2).factor(X, MARKS).ravel()
    slope, nearby = (np.linalg.norm(approx_fprime(found * k, objective)) for k in (1, 1.1))
    assert slope < 0.01 * nearby


@pytest.mark.parametrize("aggressiveness", [0.01, 10])
def test_an_oasis_step_solves_its_proximal_problem(aggressiveness):
    points = np.array([[1.0, 0.2], [-0.3, 1], [0.8, 0.1]])

    def margin(flat):
        return points[0] @ flat[:4].reshape(2, 2) @ (points[1] - points[2])

    expected = minimize(
        lambda v: ((v[:4] - np.eye(2).ravel()) ** 2).sum() / 2 + aggressiveness * v[4],
        np.ones(5),
        bounds=[(None, None)] * 4 + [(0, None)],
        constraints={"type": "ineq", "fun": lambda v: margin(v) + v[4] - 1},
        tol=1e-12,
    )
    found = OASIS(aggressiveness).similarity(points, np.array([[0, 1, 2]]))
    np.testing.assert_allclose(found.ravel(), expected.x[:4], atol=1e-5)


def test_oasis_learns_the_same_in_the_span_of_few_pictures_as_in_the_whole_space():
    wide = unit_length(np.random.default_rng(0).normal(size=(len(X), 150)).astype(np.float32))
    oasis = OASIS(steps=300)
    whole = oasis.similarity(
        wide.astype(np.float64), triplets(MARKS, 300, np.random.default_rng(0))
    )
    factor = oasis.factor(wide, MARKS)
    np.testing.assert_allclose(factor @ factor.T, (whole + whole.T) / 2, atol=1e-6)


def test_oasis_stresses_the_columns_that_explain_the_marks():
    diagonal = np.diag(learned_matrix(OASIS()))
    assert diagonal[:3].sum() > 2 * diagonal[3:].sum()
