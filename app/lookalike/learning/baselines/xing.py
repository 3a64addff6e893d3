"""The convex programme of Xing, Ng, Jordan and Russell (2002)."""

import numpy as np

from lookalike.learning.baselines.descent import Separator, Values


class Xing(Separator):
    """Maximise the summed distance of dissimilar pairs, given that of similar pairs squared."""

    def loss(self, squares: Values) -> tuple[float, Values]:
        distances = np.sqrt(squares + 1e-12)
        return -float(distances.mean()), -0.5 / (len(distances) * distances)
