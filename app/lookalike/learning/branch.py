"""LRML on one feature, with a kernel lift if the feature is narrow."""

import numpy as np

from lookalike.arrays import Indices, Vectors, unit_length
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import laplacian_scatter, neighbour_graph
from lookalike.learning.linear import power, shrunk
from lookalike.learning.lrml import LRML
from lookalike.learning.metric import Affine, Kernel, Linear, Step, UnitLength, apply_steps
from lookalike.learning.untrained import joined_metric

_NEIGHBOURS = 10
_LANDMARKS = 400
# A linear map has too little freedom with fewer dimensions than this, and enough with more.
_NARROW = 200
# A few smooth directions hold most of a kernel's variance. 0.5 would make all directions equal.
_WHITENING = 0.3


class Branch:
    """What fits to different sessions share. `sample` names rows at random, in random order."""

    def __init__(self, vectors: Vectors, sample: Indices) -> None:
        self._start = joined_metric({"": vectors}).steps
        self._vectors = apply_steps(self._start, vectors)
        self._sample = sample
        self._graph = neighbour_graph(unit_length(self._vectors[sample]), _NEIGHBOURS)

    def fit(self, marks: Marks) -> tuple[Step, ...]:
        """Steps from the raw feature to rows of unit length."""
        linear = Linear(self._factor(LRML(), self._vectors, marks)), UnitLength()
        if self._vectors.shape[1] >= _NARROW:
            return (*self._start, *linear)
        return (*self._start, *linear, *self._lift(apply_steps(linear, self._vectors), marks))

    def _lift(self, vectors: Vectors, marks: Marks) -> tuple[Step, ...]:
        """LRML again, in the Nystrom approximation of a Gaussian kernel's space."""
        kernel = Kernel(vectors[self._sample[:_LANDMARKS]])
        similarities = kernel(vectors)
        centre = Affine(similarities[self._sample].mean(axis=0), np.ones(1, dtype=np.float32))
        basis = _inverse_power(kernel(kernel.landmarks), 0.5)
        lifted = centre(similarities) @ basis
        factor = self._factor(LRML(gamma_i=1), lifted, marks)
        mapped = lifted[self._sample] @ factor
        whitening = _inverse_power(mapped.T @ mapped, _WHITENING)
        return kernel, centre, Linear(basis @ factor @ whitening), UnitLength()

    def _factor(self, learner: LRML, vectors: Vectors, marks: Marks) -> Vectors:
        smoothness = laplacian_scatter(vectors[self._sample], self._graph)
        return learner.solve(learner.cost_matrix(vectors, marks, smoothness)).astype(np.float32)


def _inverse_power(scatter: Vectors, exponent: float) -> Vectors:
    return power(shrunk(scatter.astype(np.float64), 1e-2), -exponent).astype(np.float32)
