import numpy as np
import pytest

from lookalike.errors import InvalidInputError
from lookalike.learning import Session
from lookalike.learning.constraints import (
    Marks,
    contributor_weights,
    dissimilar_scatter,
    similar_scatter,
)
from tests.learning.toy_log import DISSIMILAR, MARKS, SIMILAR, X, gaps


@pytest.mark.parametrize(
    ("scatter", "pairs"), [(similar_scatter, SIMILAR), (dissimilar_scatter, DISSIMILAR)]
)
def test_scatters_equal_the_sums_over_listed_pairs(scatter, pairs):
    np.testing.assert_allclose(scatter(X, MARKS), gaps(pairs).T @ gaps(pairs), atol=1e-4)


@pytest.mark.parametrize(
    ("counts", "voices"),
    [
        ([500], [500]),
        ([500, 30, 20], [50, 30, 20]),
        ([40, 30, 20], [40, 30, 20]),
        ([500, 3], [500, 3]),
    ],
)
def test_no_contributor_outweighs_the_rest_once_they_have_enough_to_learn_from(counts, voices):
    contributors = np.repeat(np.arange(len(counts)), counts)
    weights = contributor_weights([Session([0], contributor=who) for who in contributors])
    np.testing.assert_allclose(np.bincount(contributors, weights), voices)


@pytest.mark.parametrize("row", [-1, 5])
def test_a_mark_on_no_picture_is_refused(row):
    with pytest.raises(InvalidInputError, match="from 0 to 4"):
        Marks.from_sessions([Session([row])], 5)
