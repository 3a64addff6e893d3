"""Distance metrics learned from relevance feedback."""

lazy from lookalike.learning.auto import Auto
lazy from lookalike.learning.baselines.dca import DCA
lazy from lookalike.learning.baselines.dml_eig import DMLEig
lazy from lookalike.learning.baselines.emr import EMR
lazy from lookalike.learning.baselines.manifolds import LLE, Isomap
lazy from lookalike.learning.baselines.oasis import OASIS
lazy from lookalike.learning.baselines.omks import OMKS
lazy from lookalike.learning.baselines.rca import RCA
lazy from lookalike.learning.baselines.rml import RML
lazy from lookalike.learning.baselines.seraph import SERAPH
lazy from lookalike.learning.baselines.unsupervised import MDS, PCA, Mahalanobis
lazy from lookalike.learning.baselines.xing import Xing
lazy from lookalike.learning.emgmml import EMGMML
lazy from lookalike.learning.euclidean import Euclidean
lazy from lookalike.learning.gmml import GMML
lazy from lookalike.learning.lrml import LRML
lazy from lookalike.learning.lrml_sdp import LRMLSDP
lazy from lookalike.learning.metric import Metric
lazy from lookalike.learning.sessions import Session
lazy from lookalike.learning.ugmml import UGMML

__all__ = [
    "DCA",
    "EMGMML",
    "EMR",
    "GMML",
    "LLE",
    "LRML",
    "LRMLSDP",
    "MDS",
    "OASIS",
    "OMKS",
    "PCA",
    "RCA",
    "RML",
    "SERAPH",
    "UGMML",
    "Auto",
    "DMLEig",
    "Euclidean",
    "Isomap",
    "Mahalanobis",
    "Metric",
    "Session",
    "Xing",
]
