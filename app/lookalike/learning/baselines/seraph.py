"""Semi-supervised metric learning by entropy regularisation (Niu, Dai, Yamada and Sugiyama)."""

import numpy as np
from scipy.special import expit, log_expit

from lookalike.arrays import Vectors
from lookalike.learning.baselines.descent import Values, descend
from lookalike.learning.baselines.sampling import dissimilar_pairs, similar_pairs
from lookalike.learning.constraints import Marks, Matrix
from lookalike.learning.linear import LinearLearner


class SERAPH(LinearLearner):
    """A pair is similar with probability expit(threshold - squared distance).

    Minimises the marked pairs' negative log likelihood, plus `entropy` times the entropy of as
    many random pairs, plus `sparsity` times trace(A).
    """

    def __init__(
        self,
        threshold: float = 1,
        entropy: float = 1,
        sparsity: float = 1,
        iterations: int = 100,
        seed: int = 0,
    ) -> None:
        self.threshold = threshold
        self.entropy = entropy
        self.sparsity = sparsity
        self.iterations = iterations
        self.seed = seed

    def factor(self, vectors: Vectors, marks: Marks) -> Matrix:
        rng = np.random.default_rng(self.seed)
        similar, dissimilar = similar_pairs(marks, rng), dissimilar_pairs(marks, rng)
        signs = np.repeat([1, -1], [len(similar), len(dissimilar)])
        unmarked = rng.integers(len(vectors), size=(len(signs), 2))

        def loss(squares: Values, trace: float) -> tuple[float, Values, float]:
            marked, odds = np.split(self.threshold - squares, 2)
            likely = expit(odds)
            entropies = -likely * log_expit(odds) - (1 - likely) * log_expit(-odds)
            value = self.entropy * entropies.sum() - log_expit(signs * marked).sum()
            slopes = [signs * expit(-signs * marked), self.entropy * odds * likely * (1 - likely)]
            return value + self.sparsity * trace, np.concat(slopes), self.sparsity

        pairs = np.vstack([similar, dissimilar, unmarked])
        return descend(vectors.astype(np.float64), pairs, loss, self.iterations)
