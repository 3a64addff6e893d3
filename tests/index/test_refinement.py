import numpy as np
import pytest

from lookalike.arrays import unit_length
from lookalike.index.refinement import refine

NONE = np.empty((0, 32), np.float32)
_rng = np.random.default_rng(0)
LABELS = np.arange(600) % 12
SPACE = unit_length(_rng.normal(size=(600, 32)) + 0.55 * _rng.normal(size=(12, 32))[LABELS])
SPACE = SPACE.astype(np.float32)
CENTRE = SPACE.mean(axis=0)


def ranked(target):
    return np.argsort(np.linalg.norm(SPACE - target, axis=1))


def next_page_precision(rule, offset=0):
    hits = []
    for row in range(100):
        query = SPACE[row] + offset
        shown = ranked(query)[:20]
        liked = LABELS[shown] == LABELS[row]
        order = ranked(rule(query, SPACE[shown[liked]], SPACE[shown[~liked]]))
        hits.append(LABELS[order[~np.isin(order, shown)][:20]] == LABELS[row])
    return np.mean(hits)


def refined(query, relevant, irrelevant):
    return refine(query, relevant, irrelevant, centre=CENTRE)


def test_without_marks_the_query_stays():
    np.testing.assert_allclose(refined(SPACE[0], NONE, NONE), SPACE[0], atol=1e-6)


def test_marks_improve_the_next_page_more_than_their_centroid_does():
    plain = next_page_precision(lambda query, *_: query)
    centroid = next_page_precision(lambda query, liked, _: np.vstack([query, liked]).mean(axis=0))
    assert plain < centroid < next_page_precision(refined)


def test_marks_help_a_query_that_lies_far_from_all_pictures_as_words_do():
    gap = np.full(32, 0.2, np.float32)
    assert next_page_precision(refined, gap) > 1.2 * next_page_precision(lambda q, *_: q, gap)


def test_an_irrelevant_mark_alone_moves_the_query_away():
    near = SPACE[ranked(SPACE[0])[1:2]]
    assert np.linalg.norm(refined(SPACE[0], NONE, near) - near) > np.linalg.norm(SPACE[0] - near)


def test_the_origin_and_the_unit_do_not_matter():
    query, relevant, irrelevant, centre = (
        7 * rows + 3 for rows in (SPACE[0], SPACE[1:4], SPACE[4:60], CENTRE)
    )
    np.testing.assert_allclose(
        refine(query, relevant, irrelevant, centre=centre),
        7 * refined(SPACE[0], SPACE[1:4], SPACE[4:60]) + 3,
        atol=1e-4,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("centre", [CENTRE, SPACE[0]])
def test_identical_pictures_marked_both_ways_give_a_finite_point(centre):
    same = np.tile(SPACE[0], (3, 1))
    target = refine(SPACE[0], same, same, centre=centre)
    assert np.isfinite(target).all()
    assert target.dtype == np.float32
