"""Distance metrics learned from relevance feedback."""

lazy from lookalike.learning.auto import Auto
lazy from lookalike.learning.emgmml import EMGMML
lazy from lookalike.learning.euclidean import Euclidean
lazy from lookalike.learning.gmml import GMML
lazy from lookalike.learning.lrml import LRML
lazy from lookalike.learning.lrml_sdp import LRMLSDP
lazy from lookalike.learning.metric import Metric
lazy from lookalike.learning.sessions import Session
lazy from lookalike.learning.ugmml import UGMML

__all__ = ["EMGMML", "GMML", "LRML", "LRMLSDP", "UGMML", "Auto", "Euclidean", "Metric", "Session"]
