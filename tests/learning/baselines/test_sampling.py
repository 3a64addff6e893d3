import numpy as np
import pytest

from lookalike.learning import Session
from lookalike.learning.baselines.sampling import dissimilar_pairs, similar_pairs, triplets
from lookalike.learning.constraints import Marks
from tests.learning.toy_log import DISSIMILAR, MARKS, SIMILAR


def test_a_short_log_gives_every_pair_once():
    rng = np.random.default_rng(0)
    assert sorted(similar_pairs(MARKS, rng).tolist()) == sorted(np.sort(SIMILAR).tolist())
    assert sorted(dissimilar_pairs(MARKS, rng).tolist()) == sorted(DISSIMILAR.tolist())


def test_triplets_stay_within_a_session():
    marks = Marks.from_sessions([Session([0, 1], [2]), Session([3]), Session([4], [6], 5)], 7)
    drawn = triplets(marks, 100, np.random.default_rng(0))
    assert sorted(drawn.tolist()) == [[0, 1, 2], [1, 0, 2], [4, 5, 6], [5, 4, 6]]


def test_a_flood_from_one_contributor_is_thinned():
    sessions = [Session([0], [1], contributor="flood")] * 3000 + [Session([2], [3])] * 300
    pairs = dissimilar_pairs(Marks.from_sessions(sessions, 4), np.random.default_rng(0))
    assert np.mean(pairs[:, 0] == 0) == pytest.approx(0.5, abs=0.06)
