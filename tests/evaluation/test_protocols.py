from dataclasses import astuple

import numpy as np
import pytest

from lookalike.errors import InvalidInputError
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.emgmml_protocol import Split, run_split
from lookalike.evaluation.lrml_protocol import run_logs
from lookalike.evaluation.measures import lrml_map
from lookalike.evaluation.plan import Plan
from lookalike.evaluation.results import Log, Result, Run
from lookalike.evaluation.users import simulate_sessions, unseen_rows
from lookalike.learning.registry import LEARNERS
from lookalike.learning.training import train
from tests.learning.toy_log import LABELS, X

COLLECTION = Collection({"X": X}, LABELS, {"X": (3, 3)})


def test_a_run_scores_the_metric_that_training_would_serve():
    (run,) = run_logs(COLLECTION, ["rca"], [Log("short", 10, 0.1)], seed=3)

    untrained = COLLECTION.untrained_space()
    sessions = simulate_sessions(untrained, LABELS, 10, 0.1, np.random.default_rng(3))
    outcome = train("rca", {"X": X}, sessions, incumbent=None, parts={}, seed=3)
    space, unseen = outcome.metric.transform({"X": X}), unseen_rows(sessions, len(X))
    assert run.map == pytest.approx(lrml_map(space, LABELS))
    assert run.gain == pytest.approx(run.map / lrml_map(untrained, LABELS) - 1)
    assert run.unseen_gain == pytest.approx(
        lrml_map(space, LABELS, unseen) / lrml_map(untrained, LABELS, unseen) - 1
    )


def test_a_rejected_run_scores_as_untrained_search():
    (run,) = run_logs(COLLECTION, ["auto"], [Log("tiny", 1, 0)], seed=0)
    assert run.rejected
    assert run.gain == 0


def test_a_log_that_covers_every_picture_has_no_unseen_gain():
    (run,) = run_logs(COLLECTION, ["euclidean"], [Log("long", 1000, 0)], seed=0)
    assert run.unseen_gain is None


@pytest.mark.parametrize("protocol", ["lrml", "emgmml"])
def test_every_learner_runs_under_either_protocol(protocol):
    plan = Plan.from_choices(protocol, ["all"], [0], sessions=12 if protocol == "lrml" else None)
    runs = list(plan.runs(COLLECTION))
    assert len(runs) == plan.run_count
    assert {run.learner for run in runs} == set(LEARNERS)
    # A random ranking puts a quarter relevant first.
    assert all(next(iter(run.precision.values())) > 0.3 for run in runs)


def test_the_split_gives_each_category_the_papers_shares():
    labels = np.arange(300) % 3
    shares = astuple(Split.draw(labels, np.random.default_rng(0)))
    assert [np.bincount(labels[rows]).tolist() for rows in shares] == [
        [count] * 3 for count in (5, 45, 10, 10, 30)
    ]
    assert sorted(np.concat(shares)) == list(range(300))


@pytest.mark.parametrize("size", range(5, 17))
def test_a_small_category_is_in_every_tested_part(size):
    split = Split.draw(np.zeros(size), np.random.default_rng(0))
    assert min(len(split.labelled) - 1, *map(len, astuple(split)[2:])) >= 1


def test_a_category_too_small_to_split_is_named():
    with pytest.raises(InvalidInputError, match="hats has 4"):
        Split.draw(np.array(["hats"] * 4 + ["shoes"] * 9), np.random.default_rng(0))


def test_test_queries_reach_neither_training_nor_tuning():
    moved = X.copy()
    queries = Split.draw(LABELS, np.random.default_rng(0)).queries
    moved[queries] = X[np.roll(queries, 3)]
    (before,) = run_split(COLLECTION, ["emgmml"], 0)
    (after,) = run_split(Collection({"X": moved}, LABELS, COLLECTION.parts), ["emgmml"], 0)
    assert before.tuned.keys() == {"t", "gamma"}
    assert after.tuned == before.tuned
    assert after.map < before.map


def test_a_result_gives_the_mean_and_spread_of_its_seeds():
    result = Result([Run("rca", 0, 0.2, gain, {10: gain}, 1) for gain in (0.1, 0.2, 0.3)])
    assert (result.mean("gain"), result.spread("gain")) == pytest.approx((0.2, 0.1))
    assert result.precision == pytest.approx({10: 0.2})
    assert result.mean("unseen_gain") is None
