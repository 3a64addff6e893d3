from dataclasses import replace

import numpy as np
import pytest

from lookalike.learning.constraints import Marks
from lookalike.learning.gate import verdict
from lookalike.learning.held_out import Judge
from tests.learning.scenes import FEATURES, LABELS, log

JUDGE = Judge(FEATURES, Marks.from_sessions(log(60), len(LABELS)), seed=0)


def scores(mean, seed):
    return np.random.default_rng(seed).normal(mean, 0.1, 60)


@pytest.mark.parametrize(
    ("new", "untrained", "live", "accepted", "words"),
    [
        (0.7, 0.6, None, True, "for untrained search"),
        (0.7, 0.6, 0.65, True, "for untrained search"),
        (0.5, 0.3, None, False, "could be chance"),
        (0.7, 0.75, None, False, "not clearly more than untrained"),
        (0.7, 0.6, 0.8, False, "less than the live metric"),
    ],
)
def test_each_verdict_names_its_reason(new, untrained, live, accepted, words):
    found = verdict(JUDGE, scores(new, 0), scores(untrained, 1), live and scores(live, 2))
    assert found.accepted == accepted
    assert words in found.reason


def test_a_tie_with_the_live_metric_goes_to_the_new_one():
    assert verdict(JUDGE, scores(0.7, 0), scores(0.6, 1), scores(0.7, 0)).accepted


def test_what_one_contributor_gains_does_not_excuse_a_loss_for_everyone_else():
    sessions = [replace(session, contributor=n < 15) for n, session in enumerate(log(60))]
    judge = Judge(FEATURES, Marks.from_sessions(sessions, len(LABELS)), seed=0)
    live = scores(0.7, 0)
    found = verdict(judge, live + np.where(np.arange(60) < 15, -0.05, 0.1), scores(0.6, 1), live)
    assert not found.accepted
    assert "One contributor" in found.reason
