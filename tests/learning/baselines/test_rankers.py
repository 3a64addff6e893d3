import numpy as np
import pytest
from scipy.linalg import sqrtm
from scipy.stats import spearmanr
from sklearn.metrics.pairwise import rbf_kernel

from lookalike.learning import EMR, LLE, OASIS, OMKS, Isomap
from lookalike.learning.baselines import manifolds
from lookalike.learning.baselines.omks import learn_similarity
from lookalike.learning.baselines.sampling import triplets
from tests.learning.toy_log import MARKS, SESSIONS, X


@pytest.mark.parametrize("most_fitted", [5000, 150])
@pytest.mark.parametrize("method", [LLE, Isomap])
def test_embeddings_unroll_an_arc(method, most_fitted, monkeypatch):
    monkeypatch.setattr(manifolds, "MOST_FITTED", most_fitted)
    angles = np.linspace(0, 5.5, 200)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    costs = method(dimensions=1, neighbours=10).fit(arc).costs(np.array([0]))
    assert spearmanr(costs[0], angles).statistic > 0.99


def test_emr_agrees_with_manifold_ranking_on_the_whole_graph():
    emr = EMR(anchors=20, alpha=0.9).fit(X)
    assert np.count_nonzero(emr.memberships_, axis=1).max() == 5
    graph = emr.memberships_ @ emr.memberships_.T
    degrees = graph.sum(axis=1)
    expected = np.linalg.inv(np.eye(len(X)) - 0.9 * graph / np.sqrt(np.outer(degrees, degrees)))
    np.testing.assert_allclose(-emr.costs(np.arange(len(X))), expected, atol=1e-5)


@pytest.mark.parametrize("aggressiveness", [0.05, 10])
def test_an_omks_kernel_learns_what_oasis_learns_in_its_feature_space(aggressiveness):
    points, drawn = X / 3, triplets(MARKS, 200, np.random.default_rng(0))
    lifted = sqrtm(rbf_kernel(points.astype(np.float64), gamma=1)).real
    expected = lifted @ OASIS(aggressiveness).similarity(lifted, drawn) @ lifted.T
    similarity = learn_similarity(points, drawn, aggressiveness)
    np.testing.assert_allclose(similarity(np.arange(len(X))), expected, atol=1e-3)


def test_omks_discounts_the_kernel_that_errs():
    omks = OMKS(discount=0.999, parts={"X": (3, 3)}).fit(X, SESSIONS)
    telling, idle = (similarity.mistakes for similarity in omks.similarities_)
    assert telling < idle
    assert omks.weights_[1] / omks.weights_[0] == pytest.approx(0.999 ** (idle - telling))
