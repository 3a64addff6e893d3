"""One training run: fit a learner, and decide whether its metric should go live."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from lookalike.errors import InvalidInputError
from lookalike.learning.metric import Features, Metric
from lookalike.learning.registry import DEFAULT_LEARNER, Parts, find_learner, make_learner
from lookalike.learning.sessions import Session

MINIMUM_SESSIONS = 10


@dataclass(frozen=True)
class Outcome:
    metric: Metric | None
    accepted: bool
    reason: str
    quality: float | None = None
    untrained_quality: float | None = None
    feature_weights: dict[str, float] = field(default_factory=dict)


def train(
    learner: str | None,
    features: Features,
    sessions: Sequence[Session],
    *,
    incumbent: Metric | None,
    parts: Parts,
    seed: int = 0,
) -> Outcome:
    name = learner or DEFAULT_LEARNER
    if find_learner(name).evaluate_only:
        raise InvalidInputError(f"{name} cannot place new pictures, so it is for evaluation only.")
    if len(sessions) < MINIMUM_SESSIONS:
        reason = f"Too little feedback: {len(sessions)} of the {MINIMUM_SESSIONS} sessions needed."
        return Outcome(None, False, reason)
    fitted = make_learner(name, parts=parts, seed=seed).fit(features, sessions)
    return Outcome(fitted.metric_, True, f"Learned from {len(sessions)} sessions.")
