"""Distance metric learning with eigenvalue optimisation (Ying and Li, 2012)."""

from scipy.special import logsumexp, softmax

from lookalike.learning.baselines.descent import Separator, Values

SMOOTHING = 0.01


class DMLEig(Separator):
    """Maximise the least distance of dissimilar pairs, given that of similar pairs squared.

    As in the source, the minimum is smoothed so that it has a gradient.
    """

    def loss(self, squares: Values) -> tuple[float, Values]:
        closeness = -squares / SMOOTHING
        return SMOOTHING * float(logsumexp(closeness)), -softmax(closeness)
