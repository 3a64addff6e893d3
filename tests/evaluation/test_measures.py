import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lookalike.evaluation.measures import (
    emgmml_average_precisions,
    lrml_map,
    lrml_precisions,
    precision_at_cutoffs,
)
from lookalike.evaluation.ranking import euclidean_costs, nearest, rank


def test_nearest_agrees_with_a_full_sort_across_chunks_and_far_from_the_origin():
    space = np.random.default_rng(0).normal(1000, 1, (1500, 4)).astype(np.float32)
    distances = cdist(space, space)
    found = nearest(space, np.arange(1500), 30)
    expected = np.sort(distances, axis=1)[:, 1:31]
    np.testing.assert_allclose(np.take_along_axis(distances, found, axis=1), expected, atol=1e-3)


def test_a_ranking_holds_rows_of_the_pool_only():
    space = np.arange(6, dtype=np.float32)[:, None]
    found = rank(euclidean_costs(space), np.array([4]), np.array([0, 2, 5]), 10)
    assert found.tolist() == [[5, 2, 0]]


def test_a_query_is_left_out_even_among_its_copies():
    found = nearest(np.zeros((3, 2), np.float32), np.arange(3), 5)
    assert [sorted(row) for row in found.tolist()] == [[1, 2], [0, 2], [0, 1]]


def test_precision_of_a_short_list_is_judged_by_its_length():
    hits = np.arange(25)[None] < 5
    assert precision_at_cutoffs(hits)[0] == pytest.approx([0.5, 0.25] + [0.2] * 8)


def test_map_of_perfectly_separated_categories():
    labels = np.repeat(np.arange(6), 21)
    space = labels[:, None].astype(np.float32)
    expected = [min(1, 20 / cutoff) for cutoff in range(10, 101, 10)]
    assert lrml_precisions(space, labels, np.array([3]))[0] == pytest.approx(expected)
    assert lrml_map(space, labels) == pytest.approx(np.mean(expected))


def test_emgmml_precision_divides_by_the_relevant_results_within_the_cut():
    hits = np.array([[1, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 1]], dtype=bool)
    scores = emgmml_average_precisions(hits, np.array([3, 4, 3]))
    assert scores == pytest.approx([(1 + 2 / 3) / 2, (1 / 2 + 2 / 4) / 2, 0])
