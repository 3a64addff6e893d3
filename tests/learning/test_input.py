"""What researchers pass by mistake must not pass for something else."""

import numpy as np
import pytest

from lookalike.errors import InvalidInputError
from lookalike.evaluation.measures import lrml_map
from lookalike.learning import GMML, LRML, Session
from tests.learning.toy_log import SESSIONS, X


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Session(np.arange(9) < 3), "flatnonzero"),
        (lambda: Session([1], [True, False]), "flatnonzero"),
        (lambda: Session([1], query=1.7), "whole row numbers"),
        (lambda: Session(iter([1])), "lists"),
        (lambda: LRML().fit(X, np.zeros(len(X), int)), "not labels"),
        (lambda: LRML().fit(X, SESSIONS).transform(X[:, :1]), f"{X.shape[1]} columns"),
        (lambda: LRML().fit({"shape": X}, SESSIONS).transform(X), "shape must be given"),
        (lambda: GMML(t=5).fit(X, SESSIONS), "from 0 to 1"),
        (lambda: lrml_map(X, [0, 1]), "one label for each"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(InvalidInputError, match=words):
        mistake()


def test_lists_and_iterators_serve_as_arrays_do():
    learner = LRML().fit(X.tolist(), iter(SESSIONS))
    assert learner.n_features_in_ == X.shape[1]
    np.testing.assert_array_equal(learner.transform(X), LRML().fit_transform(X, SESSIONS))
    labels = np.arange(len(X)) % 3
    assert lrml_map(X.tolist(), labels.tolist()) == pytest.approx(lrml_map(X, labels))
