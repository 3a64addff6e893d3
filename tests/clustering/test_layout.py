import numpy as np
import pytest

from lookalike.clustering import layout
from lookalike.clustering.layout import Sketcher, grid_columns, lay_out, press_into_grid


def places(cells):
    """Down and across."""
    return np.column_stack(np.divmod(cells, grid_columns(len(cells))))


@pytest.mark.parametrize("size", [1, 2, 3, 17, 64, 1001])
def test_every_point_gets_a_cell_of_its_own_even_where_they_coincide(size):
    points = np.random.default_rng(size).integers(3, size=(size, 2)).astype(np.float32)
    assert sorted(press_into_grid(points)) == list(range(size))


@pytest.mark.parametrize("seed", range(3))
def test_the_grid_keeps_left_and_right_and_up_and_down(seed):
    points = np.random.default_rng(seed).random((777, 2), np.float32)
    down, across = places(press_into_grid(points)).T
    assert np.corrcoef(across, points[:, 0])[0, 1] > 0.98
    assert np.corrcoef(down, points[:, 1])[0, 1] > 0.98


def test_clusters_stay_together_and_alike_pictures_lie_near_within_them(monkeypatch):
    monkeypatch.setattr(layout, "_LANDMARKS", 120)
    rng = np.random.default_rng(0)
    kinds = np.repeat(np.arange(12), 50)
    labels = kinds // 3
    vectors = np.eye(40)[labels] + 0.4 * np.eye(40)[4 + kinds] + rng.normal(0, 0.04, (600, 40))
    vectors = vectors.astype(np.float32)
    groups = [np.flatnonzero(labels == label) for label in range(4)]
    spots = places(lay_out(Sketcher(vectors)(vectors), groups, rng))
    first, second = np.nonzero(np.abs(spots[:, None] - spots).sum(axis=2) == 1)
    assert np.mean(labels[first] == labels[second]) > 0.85
    assert np.mean(kinds[first] == kinds[second]) > 0.7


@pytest.mark.parametrize("size", [1, 2, 40])
def test_identical_pictures_still_make_a_map(size):
    vectors = np.ones((size, 36), np.float32)
    cells = lay_out(Sketcher(vectors)(vectors), [np.arange(size)], np.random.default_rng(0))
    assert sorted(cells) == list(range(size))
