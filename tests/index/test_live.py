import numpy as np
import pytest

from lookalike.index import compressed
from lookalike.index.building import compress, sample_size
from lookalike.index.compressed import CompressedIndex
from lookalike.index.exact import NO_IDS, ExactIndex
from lookalike.index.live import LiveIndex

COUNT = 4000
IDS = 3 * np.arange(1, COUNT + 1)


def clustered(count, width, seed=0):
    """Around 40 centres, and with most of the variance in the first columns, as a metric leaves."""
    rng = np.random.default_rng(seed)
    centres = np.random.default_rng(width).normal(size=(40, width))
    vectors = centres[rng.integers(40, size=count)] + rng.normal(0, 0.7, (count, width))
    return (vectors / np.sqrt(np.arange(1, width + 1))).astype(np.float32)


def snapshot_of(ids, vectors):
    batches = zip(np.array_split(ids, 3), np.array_split(vectors, 3), strict=True)
    return compress(
        vectors[: sample_size(len(ids))],
        batches,
        len(ids),
        lambda some: [b"%d" % key for key in some],
    )


def truly_nearest(ids, vectors, target, count=20):
    return ids[np.linalg.norm(vectors - target, axis=1).argsort()[:count]]


def recall(index, ids, vectors, targets, **options):
    found = (index.search(target, 20, **options)[0] for target in targets)
    truths = (truly_nearest(ids, vectors, target) for target in targets)
    return np.mean([np.isin(truth, page) for truth, page in zip(truths, found, strict=True)])


@pytest.fixture(scope="module", params=[35, 201])
def vectors(request):
    return clustered(COUNT, request.param)


@pytest.fixture(scope="module")
def index(vectors, tmp_path_factory):
    snapshot_of(IDS, vectors).save(path := tmp_path_factory.mktemp("index") / "saved")
    return LiveIndex(snapshot=CompressedIndex.mapped(path))


def test_it_finds_nearly_all_neighbours_with_a_small_shortlist(index, vectors):
    assert recall(index, IDS, vectors, clustered(100, vectors.shape[1], seed=1)) >= 0.98
    assert index.snapshot.effort.shortlist < COUNT / 10


def test_a_thorough_search_serves_targets_unlike_any_picture(index, vectors):
    targets = np.random.default_rng(0).normal(size=(30, vectors.shape[1])).astype(np.float32)
    assert recall(index, IDS, vectors, targets, thorough=True) >= 0.98


@pytest.mark.parametrize("kept", [25, 400])
def test_a_filter_gets_a_full_page_even_if_all_it_allows_is_far(index, vectors, kept, monkeypatch):
    monkeypatch.setattr(compressed, "FEW", 100)
    rows = np.sort(vectors[:, 0].argsort()[:kept])
    targets = vectors[vectors[:, 0].argsort()[-30:]]
    assert recall(index, IDS[rows], vectors[rows], targets, allowed=IDS[rows]) >= 0.99


def test_a_longer_ranking_only_adds_to_a_shorter_one(index, vectors):
    for row in range(10):
        hidden = IDS[[row, row + 1]]
        ids, distances = index.search(vectors[row], 2 * COUNT, hidden)
        assert len(set(ids) - set(hidden)) == len(ids) > 0.98 * COUNT
        assert (np.diff(distances) >= 0).all()
        for count in (1, 20, 21, 130, 700):
            assert np.array_equal(index.search(vectors[row], count, hidden)[0], ids[:count])


@pytest.mark.parametrize("start", ["snapshot", "nothing"])
def test_any_run_of_changes_shows_at_once(index, vectors, start):
    rng = np.random.default_rng(0)
    truth = dict(zip(IDS.tolist(), vectors, strict=True)) if start == "snapshot" else {}
    live = index if truth else LiveIndex()
    for seed in range(2, 8):
        changed = np.sort(rng.choice(3 * COUNT + 100, 300, replace=False))
        current = ExactIndex(changed[::2], clustered(150, vectors.shape[1], seed))
        live = live.updated(changed, current)
        truth = {key: truth[key] for key in truth.keys() - set(changed.tolist())}
        truth |= dict(zip(current.ids.tolist(), current.vectors, strict=True))

    ids, expected = np.array(list(truth)), np.array(list(truth.values()))
    held = {key: row for batch in live.batches() for key, row in zip(*batch, strict=True)}
    assert len(live) == len(held) == len(truth)
    np.testing.assert_allclose([held[key] for key in truth], expected, atol=4e-3)
    assert live.vectors_of(np.arange(3 * COUNT + 200)).keys() == truth.keys()
    assert set(live.search(vectors[0], 2 * COUNT)[0]) <= truth.keys()
    assert recall(live, ids, expected, vectors[:50]) >= (0.98 if live.snapshot else 1)
    unchanged = np.setdiff1d(np.sort(ids), live.exact.ids)
    assert live.labels_of(np.arange(3 * COUNT + 200)) == [b"%d" % key for key in unchanged]
    assert len(index) == COUNT


def test_a_collection_of_one_picture_many_times_can_be_paged():
    index = LiveIndex(snapshot=snapshot_of(IDS[:500], np.ones((500, 8), np.float32)))
    ids, distances = index.search(np.ones(8, np.float32), 1000, NO_IDS)
    assert sorted(ids) == list(IDS[:500])
    assert not distances.any()
    assert np.array_equal(index.search(np.ones(8, np.float32), 30)[0], ids[:30])
