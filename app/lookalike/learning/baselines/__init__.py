"""The methods that the two papers compare themselves with. Nothing else depends on them."""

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

__all__ = [
    "DCA",
    "EMR",
    "LLE",
    "MDS",
    "OASIS",
    "OMKS",
    "PCA",
    "RCA",
    "RML",
    "SERAPH",
    "DMLEig",
    "Isomap",
    "Mahalanobis",
    "Xing",
]
