"""The contract that every registered learner keeps."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone

from lookalike import learning
from lookalike.learning import Metric, Session
from lookalike.learning.registry import LEARNERS, make_learner
from tests.learning.toy_log import SESSIONS, X

SERVING = [name for name, entry in LEARNERS.items() if not entry.evaluate_only]
FEATURES = {"shape": X[:, :4], "colour": X[:, 4:]}
PARTS = {"shape": (3, 1)}
UNSEEN = {"shape": X[:20, :4] + 0.3, "colour": X[20:40, 4:]}

DEGENERATE = {
    "no sessions": (X, []),
    "only relevant marks": (X, [Session(s.relevant, query=s.query) for s in SESSIONS]),
    "only irrelevant marks": (X, [Session((), s.irrelevant) for s in SESSIONS]),
    "only dissimilar pairs": (X, [Session((), s.irrelevant, s.query) for s in SESSIONS]),
    "contradictions": (X, [Session([1], [2], 0), Session([2], [1], 0)] * 6),
    "identical pictures": (np.ones_like(X), SESSIONS),
    "constant and repeated columns": (np.hstack([X, X, np.zeros_like(X)]), SESSIONS),
    "more columns than pictures": (X.T[:3, :24], [Session([1], [2], 0)]),
    "one column": (X[:, :1], SESSIONS),
    "one picture": (X[:1], [Session([0])]),
}


@cache
def fitted(name):
    return make_learner(name, parts=PARTS).fit(FEATURES, SESSIONS)


def output(name, learner, features):
    if LEARNERS[name].evaluate_only:
        return learner.costs(np.arange(1))
    return learner.transform(features)


@pytest.mark.parametrize("name", LEARNERS)
def test_the_package_exports_it(name):
    learner = LEARNERS[name].load()
    assert learner.__name__ in learning.__all__
    assert getattr(learning, learner.__name__) is learner


@pytest.mark.parametrize("name", LEARNERS)
def test_a_clone_learns_the_same(name):
    again = clone(fitted(name)).fit(FEATURES, SESSIONS)
    np.testing.assert_allclose(
        output(name, again, FEATURES), output(name, fitted(name), FEATURES), atol=1e-6
    )


@pytest.mark.parametrize("name", SERVING)
def test_unseen_pictures_get_a_pseudo_metric(name):
    together = fitted(name).transform(UNSEEN)
    # Euclidean distance after a map is a pseudo-metric if the map takes each picture by itself.
    alone = [fitted(name).transform({k: v[[row]] for k, v in UNSEEN.items()}) for row in range(20)]
    np.testing.assert_allclose(np.vstack(alone), together, atol=1e-4)
    distances = squareform(pdist(together))
    assert np.isfinite(distances).all()
    assert np.median(distances) > 1e-3


@pytest.mark.parametrize("name", SERVING)
def test_the_metric_survives_storage(name):
    restored = Metric.from_bytes(fitted(name).metric_.to_bytes())
    np.testing.assert_array_equal(restored.transform(UNSEEN), fitted(name).transform(UNSEEN))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", DEGENERATE)
@pytest.mark.parametrize("name", LEARNERS)
def test_degenerate_input_gives_finite_results(name, case):
    vectors, sessions = DEGENERATE[case]
    learner = make_learner(name, parts={}).fit(vectors, sessions)
    assert np.isfinite(output(name, learner, vectors)).all()
