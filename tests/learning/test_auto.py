from functools import cache

import numpy as np
import pytest

from lookalike.evaluation.users import simulate_sessions
from lookalike.learning import LRML, Auto, fitter
from lookalike.learning.neighbours import nearest_among
from tests.learning.scenes import COLOUR, FEATURES, LABELS, NOISE, SHAPE, gain, log


@cache
def fitted():
    return Auto().fit(FEATURES, log(60))


def test_it_gains_more_than_lrml():
    assert gain(fitted().metric_) > gain(LRML().fit(FEATURES, log(60)).metric_) > 0.05


def test_pictures_added_after_training_gain_too():
    sessions = simulate_sessions(SHAPE[:180], LABELS[:180], 60, 0.078, np.random.default_rng(0))
    metric = Auto().fit({"shape": SHAPE[:180]}, sessions).metric_
    assert gain(metric, rows=slice(180, None)) > 0.05


def test_weight_goes_to_a_telling_feature_and_not_to_noise_that_is_listed_before_it():
    features = {"shape": SHAPE, "noise": NOISE, "colour": COLOUR}
    auto = Auto().fit(features, log(60))
    assert sum(auto.weights_.values()) == pytest.approx(1)
    assert auto.weights_["noise"] < 0.15 < 0.3 < auto.weights_["colour"]
    assert gain(auto.metric_, features) > gain(fitted().metric_)


def test_a_slightly_changed_copy_finds_its_original_first():
    copies = SHAPE + np.random.default_rng(0).normal(scale=0.01, size=SHAPE.shape)
    found, _ = nearest_among(fitted().transform({"shape": copies}), fitted().transform(FEATURES), 1)
    np.testing.assert_array_equal(found[:, 0], np.arange(len(SHAPE)))


def test_a_large_collection_gets_a_bounded_metric_that_still_gains(monkeypatch):
    for limit, size in (("_MOST_ANCHORS", 200), ("_ANCHORS_IF_LARGE", 80), ("_MOST_MARKED", 100)):
        monkeypatch.setattr(fitter, limit, size)
    metric = Auto().fit(FEATURES, log(60)).metric_
    assert metric.steps[-2].pulls.shape[0] == 80
    assert gain(metric) > 0.1


def test_wide_features_give_a_narrow_space():
    wide = np.random.default_rng(0).normal(size=(len(SHAPE), 400))
    assert Auto().fit_transform(wide).shape == (len(SHAPE), 256)
