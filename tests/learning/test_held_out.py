import numpy as np
import pytest

from lookalike.learning import Metric, Session
from lookalike.learning.constraints import Marks
from lookalike.learning.held_out import Judge
from tests.learning.scenes import FEATURES, LABELS, SHAPE, log

AS_IT_IS = Metric(("shape",), ())


def judge(sessions, features=FEATURES):
    return Judge(features, Marks.from_sessions(sessions, len(features["shape"])), seed=0)


def fold_by_session(judged):
    return {page.session: n for n, fold in enumerate(judged.folds) for page in fold.pages}


def test_a_score_worked_by_hand():
    # From 0, both 1 and 5 are compared with 3. From 1, 5 is, and from 5, 1 is. One of four is won.
    line = {"shape": np.array([[0], [1], [5], [3]], np.float32)}
    judged = judge([Session([1, 2], [3], query=0)], line)
    assert judged.scores((AS_IT_IS, judged.pages)) == [0.25]


@pytest.mark.parametrize("share_relevant", [0.1, 0.5])
def test_random_marks_score_as_chance_does(share_relevant):
    rng, sessions = np.random.default_rng(0), []
    for session in log(1000):
        shown = np.array([*session.relevant, *session.irrelevant])
        liked = rng.random(len(shown)) < share_relevant
        sessions.append(Session(shown[liked], shown[~liked], session.query))
    judged = judge(sessions)
    mean, error = judged.mean(judged.scores((AS_IT_IS, judged.pages)))
    assert abs(mean - 0.5) < 3 * error < 0.025


def test_no_fold_trains_on_its_own_sessions_or_their_repeats():
    for fold in judge(log(30) * 2).folds:
        held = [page.session for page in fold.pages]
        assert not fold.training.reshape(2, 30)[:, held].any()
        assert fold.training.any()


def test_a_session_keeps_its_fold_when_the_log_grows_and_rows_are_renumbered():
    last = len(LABELS) - 1
    mirrored = [
        Session(
            last - np.array(s.relevant, int), last - np.array(s.irrelevant, int), last - s.query
        )
        for s in log(60)
    ]
    before = fold_by_session(judge(log(30)))
    after = fold_by_session(judge(mirrored, {"shape": SHAPE[::-1]}))
    assert before.items() < after.items()
