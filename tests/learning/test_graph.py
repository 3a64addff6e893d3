import numpy as np

from lookalike.learning import Session
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import feedback_graph, pulls
from lookalike.learning.neighbours import nearest_among
from tests.learning.scenes import SHAPE


def graph(*sessions):
    return feedback_graph(SHAPE, Marks.from_sessions(sessions, len(SHAPE)))


def test_marks_tie_strangers_and_part_neighbours():
    order = nearest_among(SHAPE[:1], SHAPE, len(SHAPE))[0][0]
    near, far = order[1], order[-1]
    before, after = graph(), graph(*[Session([far], [near], query=0)] * 2)
    assert before[0, far] == 0 < after[0, far]
    assert before[0, near] > 0 > after[0, near]


def test_pulls_approach_the_solution_of_the_linear_system():
    wide, ties = np.tile(SHAPE, 5), graph()
    [pull] = pulls(wide, ties, [0.4])
    exact = np.linalg.solve(np.eye(len(wide)) - 0.4 * ties.toarray(), wide)
    np.testing.assert_allclose(wide + pull, exact, atol=2e-3)
