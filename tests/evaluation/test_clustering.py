import numpy as np
import pytest

from lookalike.evaluation.clustering import pairwise_f1
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.lrml_protocol import run_logs
from lookalike.evaluation.results import Evaluation, Log, gather
from lookalike.evaluation.tables import tables


def test_pairwise_f1_by_hand():
    # Four pairs share a category and seven a cluster; four are in both.
    assert pairwise_f1(list("aaabbc"), [0, 0, 0, 1, 1, 0]) == pytest.approx(2 * 4 / (4 + 7))
    assert pairwise_f1(list("aabb"), [0, 1, 0, 1]) == 0


def test_each_metric_is_clustered_both_ways_beside_plain_kmeans():
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(4), 50)
    # Four dimensions tell the categories apart, and twenty mislead.
    rows = np.hstack([np.eye(4)[labels] + rng.normal(0, 0.5, (200, 4)), rng.normal(size=(200, 20))])
    collection = Collection({"toy": rows.astype(np.float32)}, labels, {})
    logs = [Log("normal", 60, 0.08), Log("small", 10, 0.08)]
    results = gather(run_logs(collection, ["euclidean", "lrml", "emr"], logs, 0))

    untrained, learned, *others = (result.as_json()["clustering"] for result in results)
    assert others == [None] * 4
    assert learned["kmeans"] == untrained["kmeans"]
    for measure in ("nmi", "f1"):
        assert learned["served"][measure] > learned["kmeans"][measure] + 0.15
    table = tables(Evaluation("toy", "lrml", 200, 4, ("toy",), (0,), {}, results, []), ())[-1]
    gain = learned["served"]["nmi"] / learned["kmeans"]["nmi"] - 1
    assert table.rows[-1][:3] == ["lrml, served", f"{learned['served']['nmi']:.3f}", f"{gain:+.1%}"]
