"""Every learner by name. Importing this loads none of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

from lookalike.errors import InvalidInputError
lazy from lookalike.learning.base import Learner

type Parts = Mapping[str, tuple[int, ...]]
"""The widths of each feature's modalities, such as colour, edge and texture."""


@dataclass(frozen=True)
class Entry:
    target: str
    """The class, as "module:Class" under lookalike.learning."""
    description: str
    evaluate_only: bool = False
    """It cannot place unseen pictures, so it cannot serve."""

    def load(self) -> type[Learner]:
        learner: type[Learner] = resolve_name(f"lookalike.learning.{self.target}")
        return learner


DEFAULT_LEARNER = "auto"

LEARNERS: dict[str, Entry] = {
    "auto": Entry("auto:Auto", "LRML and the feedback graph, tuned on held-out sessions"),
    "euclidean": Entry("euclidean:Euclidean", "No learning: the strongest feature as it is"),
    "lrml": Entry("lrml:LRML", "Laplacian regularised metric learning, in closed form"),
    "lrml-sdp": Entry(
        "lrml_sdp:LRMLSDP", "LRML solved as a semidefinite programme (needs the sdp extra)"
    ),
    "gmml": Entry("gmml:GMML", "Geometric mean metric learning"),
    "ugmml": Entry("ugmml:UGMML", "GMML for each modality, with equal weights"),
    "emgmml": Entry("emgmml:EMGMML", "GMML for each modality, with learned weights"),
    "mahalanobis": Entry("baselines.unsupervised:Mahalanobis", "Whitening; ignores marks"),
    "pca": Entry("baselines.unsupervised:PCA", "15 principal components; ignores marks"),
    "mds": Entry("baselines.unsupervised:MDS", "Classical scaling; ignores marks"),
    "lle": Entry(
        "baselines.manifolds:LLE", "Locally linear embedding; ignores marks", evaluate_only=True
    ),
    "isomap": Entry(
        "baselines.manifolds:Isomap", "Shortest-path scaling; ignores marks", evaluate_only=True
    ),
    "xing": Entry("baselines.xing:Xing", "Spreads dissimilar pairs, holding similar ones close"),
    "rca": Entry("baselines.rca:RCA", "Relevant component analysis"),
    "dca": Entry("baselines.dca:DCA", "Discriminative component analysis"),
    "rml": Entry("baselines.rml:RML", "Metric learning regularised by the Frobenius norm"),
    "oasis": Entry("baselines.oasis:OASIS", "Online similarity learning from triplets"),
    "dml-eig": Entry("baselines.dml_eig:DMLEig", "Parts the closest dissimilar pairs"),
    "seraph": Entry("baselines.seraph:SERAPH", "Entropy-regularised metric learning"),
    "omks": Entry("baselines.omks:OMKS", "Online multiple kernel similarity", evaluate_only=True),
    "emr": Entry(
        "baselines.emr:EMR", "Efficient manifold ranking; ignores marks", evaluate_only=True
    ),
}


def find_learner(name: str) -> Entry:
    if name not in LEARNERS:
        raise InvalidInputError(f"There is no learner {name!r}. Choose from {', '.join(LEARNERS)}.")
    return LEARNERS[name]


def make_learner(name: str, *, parts: Parts, seed: int = 0) -> Learner:
    """A learner at its defaults. It is given `parts` and `seed` if its constructor takes them."""
    learner = find_learner(name).load()()
    offered = {"parts": parts, "seed": seed}
    learner.set_params(**{key: offered[key] for key in offered.keys() & learner.get_params()})
    return learner
