from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as agreement

from lookalike.clustering import collaborative
from lookalike.clustering.collaborative import choose_sample, collaborative_kmeans, default_k
from lookalike.clustering.hard_links import hard_linked_kmeans
from lookalike.clustering.kmeans import kmeans
from lookalike.clustering.soft_links import soft_linked_kmeans
from lookalike.learning.constraints import Marks
from lookalike.learning.sessions import Session


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def blobs(rng, count=6, each=40, spread=0.15):
    labels = rng.permutation(np.repeat(np.arange(count), each))
    vectors = np.eye(12)[labels] + rng.normal(0, spread, (len(labels), 12))
    return vectors.astype(np.float32), labels


def log(rng, labels, count, wrong):
    """Sessions of eight relevant pictures, of which a share is drawn from any category."""
    sessions = []
    for category in rng.choice(labels, count):
        right = rng.choice(np.flatnonzero(labels == category), 8, replace=False)
        rows = np.where(rng.random(8) < wrong, rng.integers(len(labels), size=8), right)
        sessions.append(Session(rows.tolist()))
    return sessions


def marks_of(sessions, vectors):
    return Marks.from_sessions(sessions, len(vectors))


def test_kmeans_ends_where_scikit_learn_does(rng):
    vectors, _ = blobs(rng, spread=0.4)
    expected = KMeans(5, init=vectors[:5], n_init=1, tol=0).fit_predict(vectors)
    assert kmeans(vectors, vectors[:5]).tolist() == expected.tolist()


def test_hard_links_do_what_the_papers_figure_says(rng):
    vectors, labels = blobs(rng, spread=0.4)
    sessions = log(rng, labels, 12, wrong=0.2)
    pairs = sorted({*combinations(sorted(set(s.relevant)), 2) for s in sessions})

    def pair_by_pair(distances):
        found = distances.argmin(axis=1)
        for earlier, later in pairs:
            found[later] = found[earlier]
        return found

    found = hard_linked_kmeans(vectors, vectors[:6], marks_of(sessions, vectors))
    assert found.tolist() == kmeans(vectors, vectors[:6], pair_by_pair).tolist()


@pytest.mark.parametrize("wrong", [0.17, 1])
def test_wrong_links_chain_the_papers_clusters_together_but_not_ours(rng, wrong):
    vectors, labels = blobs(rng)
    marks = marks_of(log(rng, labels, 300, wrong), vectors)
    assert agreement(labels, hard_linked_kmeans(vectors, vectors[:6], marks)) < 0.8
    found = collaborative_kmeans(vectors, marks, 6, rng).labels
    assert agreement(labels, found) > 0.95


def test_links_part_what_looks_alike(rng):
    vectors, labels = blobs(rng, spread=0.6)
    without, guided = (
        collaborative_kmeans(vectors, marks_of(sessions, vectors), 6, rng).labels
        for sessions in ([], log(rng, labels, 60, wrong=0.08))
    )
    assert agreement(labels, guided) > agreement(labels, without) + 0.3


def test_a_link_moves_a_picture_from_a_border_but_not_from_afar(rng):
    vectors, labels = blobs(rng, count=2)
    left, right = (np.flatnonzero(labels == side) for side in (0, 1))
    border, afar = left[:2]
    vectors[border] = 0.51 * vectors[left].mean(axis=0) + 0.49 * vectors[right].mean(axis=0)
    sessions = [Session([border, afar, *right[:8]])]
    found = soft_linked_kmeans(vectors, labels, marks_of(sessions, vectors), rng)
    assert np.flatnonzero(found != labels).tolist() == [border]


@pytest.mark.parametrize(("pictures", "k"), [(1, 1), (7, 7), (30, 20)])
def test_no_cluster_is_left_empty(rng, pictures, k):
    vectors = rng.normal(size=(pictures, 5)).astype(np.float32)
    marks = marks_of([Session(range(pictures))] * 5, vectors)
    assert set(collaborative_kmeans(vectors, marks, k, rng).labels) == set(range(k))


@pytest.mark.parametrize("different", [1, 3])
def test_identical_pictures_are_not_parted_to_make_up_the_number(rng, different):
    labels = np.repeat(np.arange(different), 10)
    vectors = rng.normal(size=(different, 5)).astype(np.float32)[labels]
    assert (
        agreement(labels, collaborative_kmeans(vectors, marks_of([], vectors), 5, rng).labels) == 1
    )


def test_pictures_outside_the_sample_join_their_kind(rng):
    vectors, labels = blobs(rng)
    partition = collaborative_kmeans(vectors[:120], marks_of([], vectors[:120]), 6, rng)
    assert agreement(labels, [*partition.labels, *partition.place(vectors[120:])]) > 0.95


def test_the_sample_is_bounded_and_holds_the_latest_links(rng, monkeypatch):
    monkeypatch.setattr(collaborative, "SAMPLE", 20)
    marks = Marks.from_sessions([Session(range(at, at + 10)) for at in range(0, 100, 10)], 1000)
    sample = choose_sample(marks, np.arange(0, 1000, 2), rng)
    assert len(set(sample)) == 20
    assert set(range(80, 100, 2)) <= set(sample) <= set(range(0, 1000, 2))
    assert sample.max() > 100


def test_the_default_k_grows_with_the_collection_up_to_a_limit():
    assert [default_k(n) for n in (1, 20, 5000, 1_000_000)] == [1, 3, 50, 200]
