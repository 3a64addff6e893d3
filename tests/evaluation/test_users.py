import numpy as np
import pytest

from lookalike.evaluation.users import simulate_sessions, unseen_rows
from lookalike.learning.sessions import Session

SPACE = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
LABELS = np.arange(200) % 4


def simulate(count, noise):
    return simulate_sessions(SPACE, LABELS, count, noise, np.random.default_rng(1))


def test_users_mark_the_twenty_nearest():
    for session in simulate(5, 0.1):
        order = np.linalg.norm(SPACE - SPACE[session.query], axis=1).argsort()
        assert sorted([*session.relevant, *session.irrelevant]) == sorted(order[1:21])


@pytest.mark.parametrize("noise", [0, 0.17, 1])
def test_marks_are_wrong_as_often_as_asked(noise):
    wrong = sum(
        (LABELS[s.relevant] != LABELS[s.query]).sum()
        + (LABELS[s.irrelevant] == LABELS[s.query]).sum()
        for s in simulate(300, noise)
    )
    assert wrong / 6000 == pytest.approx(noise, abs=0.015)


def test_a_short_log_is_the_start_of_a_long_one():
    assert simulate(10, 0.1)[:4] == simulate(4, 0.1)
    assert simulate(0, 0.1) == []


def test_unseen_rows_are_neither_queries_nor_marked():
    assert unseen_rows([Session([1], [2], 4), Session([0])], 6).tolist() == [3, 5]
