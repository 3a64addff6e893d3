"""Distance metrics learned from relevance feedback."""

lazy from lookalike.learning.auto import Auto
lazy from lookalike.learning.euclidean import Euclidean
lazy from lookalike.learning.lrml import LRML
lazy from lookalike.learning.metric import Metric
lazy from lookalike.learning.sessions import Session

__all__ = ["LRML", "Auto", "Euclidean", "Metric", "Session"]
