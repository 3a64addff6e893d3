from dataclasses import replace
from functools import cache

import pytest

from lookalike.errors import InvalidInputError
from lookalike.learning import Metric, Session
from lookalike.learning.training import train
from tests.learning.scenes import COLOUR, FEATURES, NOISE, SHAPE, gain, log


def run(sessions, learner=None, incumbent=None, features=FEATURES):
    return train(learner, features, sessions, incumbent=incumbent, parts={})


@cache
def first():
    return run(log(60))


def live():
    return Metric.from_bytes(first().metric.to_bytes())


def test_good_feedback_goes_live_with_its_figures():
    assert first().accepted
    assert 0.5 < first().untrained_quality < first().quality < 1
    assert f"{first().quality:.0%}" in first().reason
    assert first().feature_weights == {"shape": 1}


@pytest.mark.parametrize("learner", [None, "auto", "lrml"])
@pytest.mark.parametrize("count", [0, 3])
def test_too_little_feedback_is_rejected_whatever_the_learner(learner, count):
    outcome = run(log(count), learner)
    assert (outcome.accepted, outcome.metric) == (False, None)
    assert "Too little feedback" in outcome.reason


@pytest.mark.parametrize("seed", range(3))
def test_random_marks_are_rejected_but_can_be_previewed(seed):
    outcome = run(log(60, 0.5, seed))
    assert not outcome.accepted
    assert "chance" in outcome.reason
    assert outcome.metric


def test_a_named_learner_goes_live_as_asked_and_its_quality_is_honest():
    outcome = run(log(150, 0.5), "lrml")
    assert outcome.accepted
    assert outcome.quality == pytest.approx(0.5, abs=0.05)


def test_one_session_repeated_is_one_session():
    outcome = run(log(1) * 50)
    assert not outcome.accepted
    assert "1 of the 10" in outcome.reason


def test_users_who_mark_only_what_they_like_still_teach():
    outcome = run([replace(session, irrelevant=()) for session in log(60)])
    assert outcome.accepted
    assert gain(outcome.metric) > 0.1


def test_irrelevant_marks_alone_cannot_be_checked():
    outcome = run([Session((), s.irrelevant, s.query) for s in log(30)])
    assert (outcome.accepted, outcome.quality) == (False, None)


def test_searches_by_words_teach_too():
    assert run([replace(session, query=None) for session in log(60)]).accepted


def test_more_good_feedback_replaces_the_live_metric():
    assert run(log(120), incumbent=live()).accepted


def test_the_live_metric_gets_no_credit_for_its_own_sessions_when_features_change():
    assert run(log(60), incumbent=live(), features={"colour": COLOUR, "shape": SHAPE}).accepted


def test_marks_that_spoil_the_metric_leave_the_live_one_in_place():
    outcome = run(log(60) + log(60, 0.75, 1), incumbent=live())
    assert not outcome.accepted


def test_a_flood_from_one_contributor_does_not_undo_the_rest():
    honest = [replace(session, contributor=n % 3) for n, session in enumerate(log(60))]
    flood = log(900, 1, 1)
    weighed = run(honest + flood, "lrml")
    unweighed = run(log(60) + flood, "lrml")
    assert gain(weighed.metric) > gain(unweighed.metric) + 0.05


def test_identical_pictures_are_rejected_with_finite_figures():
    outcome = run(log(30), features={"shape": SHAPE[[0] * len(SHAPE)]})
    assert (outcome.accepted, outcome.quality) == (False, pytest.approx(0.5, abs=0.05))


def test_a_feature_that_the_metric_ignores_has_no_weight():
    outcome = run(log(30), "euclidean", features={"shape": SHAPE, "noise": NOISE})
    assert outcome.feature_weights == {"shape": 1, "noise": 0}
    assert outcome.quality == outcome.untrained_quality


def test_a_method_that_cannot_place_new_pictures_cannot_serve():
    with pytest.raises(InvalidInputError, match="evaluation only"):
        run(log(30), "lle")


def test_a_short_log_gives_a_named_learner_a_quality_however_its_folds_fall():
    nothing_to_order = [Session([row]) for row in range(6)]
    logs = ([*log(4, seed=seed), *nothing_to_order] for seed in range(10))
    assert None not in {run(sessions, "lrml").quality for sessions in logs}
