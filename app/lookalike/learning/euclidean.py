"""The learner that learns nothing."""

from lookalike.learning.base import Learner
from lookalike.learning.constraints import Marks
from lookalike.learning.metric import Features, Metric
from lookalike.learning.untrained import untrained_metric


class Euclidean(Learner):
    """Search as it is before any feedback."""

    def learn(self, features: Features, marks: Marks) -> Metric:
        return untrained_metric(features)
