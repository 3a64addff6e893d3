"""LRML on one feature, with a kernel lift if the feature is narrow."""

import numpy as np

from lookalike.arrays import Vectors
from lookalike.learning.constraints import Marks
from lookalike.learning.graph import laplacian_scatter, neighbour_graph
from lookalike.learning.linear import power
from lookalike.learning.lrml import LRML
from lookalike.learning.metric import Affine, Kernel, Linear, Step, UnitLength, apply_steps
from lookalike.learning.untrained import joined_metric

_NEIGHBOURS = 10
_LANDMARKS = 400
# A linear map has too little freedom with fewer dimensions than this, and enough with more.
_NARROW = 200
_LIFTED = LRML(gamma_i=0.5)
_FLATTEN = 0.15


class Branch:
    """What fits on different sessions share. The first `sampled` rows are in random order."""

    def __init__(self, vectors: Vectors, sample: np.ndarray) -> None:
        self._start = joined_metric({"": vectors}).steps
        self._vectors = apply_steps(self._start, vectors)
        self._sample = sample
        self._graph = neighbour_graph(UnitLength()(self._vectors[sample]), _NEIGHBOURS)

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
        centre = Affine(similarities.mean(axis=0), np.ones(1, dtype=np.float32))
        gram = kernel(kernel.landmarks).astype(np.float64)
        basis = power(gram + 1e-3 * np.eye(len(gram)), -0.5).astype(np.float32)
        lifted = centre(similarities) @ basis
        factor = self._factor(_LIFTED, lifted, marks)
        if _FLATTEN:
            mapped = lifted[self._sample] @ factor
            factor = factor @ power((mapped.T @ mapped).astype(np.float64) + 1e-4*np.eye(len(gram)), -_FLATTEN).astype(np.float32)
        return kernel, centre, Linear(basis @ factor), UnitLength()

    def _factor(self, learner: LRML, vectors: Vectors, marks: Marks) -> Vectors:
        smoothness = laplacian_scatter(vectors[self._sample], self._graph)
        return learner.solve(learner.cost_matrix(vectors, marks, smoothness)).astype(np.float32)
