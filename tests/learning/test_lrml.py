import numpy as np
import pytest
from sklearn.neighbors import kneighbors_graph

from lookalike.errors import InvalidInputError
from lookalike.learning import LRML
from tests.learning import scenes
from tests.learning.toy_log import (
    DISSIMILAR,
    MARKS,
    SIMILAR,
    X,
    assert_proportional,
    gaps,
    learned_matrix,
    mean_scatter,
)


def test_it_is_equation_26_while_that_is_well_posed():
    nearest = kneighbors_graph(X, 6).toarray()
    ties = np.maximum(nearest, nearest.T)
    laplacian = np.eye(len(X)) - ties / np.sqrt(np.outer(ties.sum(axis=1), ties.sum(axis=1)))
    smoothness, similar, dissimilar = (
        term / np.trace(term) * len(term)
        for term in (X.T @ laplacian @ X, *(mean_scatter(gaps(p)) for p in (SIMILAR, DISSIMILAR)))
    )
    trust_s, trust_d = (pictures / (pictures + 300) for pictures in MARKS.evidence)
    cost = smoothness + 3 * trust_s * similar - trust_d * dissimilar + 0.5 * np.eye(6)
    assert_proportional(learned_matrix(LRML(3, 1, 0.5)), np.linalg.inv(cost))


def test_an_indefinite_cost_lets_no_direction_swallow_the_metric():
    values = np.linalg.eigvalsh(learned_matrix(LRML(gamma_d=1000)))
    assert 0 < values[-1] < 10 * values[0]


def test_more_sessions_teach_more_and_a_few_do_no_harm():
    few, many = (scenes.gain(LRML().fit(scenes.FEATURES, scenes.log(n)).metric_) for n in (3, 60))
    assert 0 < few < many


@pytest.mark.parametrize("setting", [{"gamma_s": -1}, {"gamma_i": 0}, {"neighbours": 0}])
def test_settings_that_have_no_meaning_are_refused(setting):
    with pytest.raises(InvalidInputError):
        LRML(**setting).fit(X)
