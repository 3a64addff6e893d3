"""One training run: fit a learner, and decide whether its metric should go live."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.base import clone

from lookalike.errors import InvalidInputError
from lookalike.learning.auto import Auto
from lookalike.learning.base import Learner, as_features, picture_count
from lookalike.learning.constraints import MINIMUM_SESSIONS, Marks
from lookalike.learning.gate import Verdict, verdict
from lookalike.learning.held_out import Judge, Scores
from lookalike.learning.metric import Features, Metric
from lookalike.learning.registry import DEFAULT_LEARNER, Parts, find_learner, make_learner
from lookalike.learning.sessions import Session
from lookalike.learning.untrained import untrained_metric
from lookalike.learning.weighting import influence


@dataclass(frozen=True)
class Outcome:
    metric: Metric | None
    """A rejected run has one too, unless there was too little feedback to fit it."""
    accepted: bool
    reason: str
    quality: float | None = None
    """How often it puts a relevant picture before an irrelevant one in held-out sessions."""
    untrained_quality: float | None = None
    """The same for untrained search, on the same sessions."""
    feature_weights: dict[str, float] = field(default_factory=dict)


def train(
    learner: str | None,
    features: Features,
    sessions: Sequence[Session],
    *,
    incumbent: Metric | None,
    parts: Parts,
    seed: int = 0,
    measure: bool = True,
) -> Outcome:
    """None is the default learner, which has the gate to pass. A named one goes live as asked.

    Measuring a named learner's quality takes a second fit, which `measure=False` saves.
    """
    name = learner or DEFAULT_LEARNER
    if find_learner(name).evaluate_only:
        raise InvalidInputError(f"{name} cannot place new pictures, so it is for evaluation only.")
    if len(sessions) < MINIMUM_SESSIONS:
        reason = f"Too little feedback: {len(sessions)} of the {MINIMUM_SESSIONS} sessions needed."
        return Outcome(None, False, reason)

    features = as_features(features)
    estimator = make_learner(name, parts=parts, seed=seed).fit(features, sessions)
    metric = estimator.metric_
    weights = estimator.weights_ if isinstance(estimator, Auto) else influence(metric, features)
    decision = Verdict(True, f"Learned from {len(sessions):,} sessions, and made live as asked.")
    if learner and not measure:
        return Outcome(metric, *decision, feature_weights=weights)

    marks = Marks.from_sessions(sessions, picture_count(features))
    judge = Judge(features, marks, seed)
    if not len(metric.record.scores):
        metric = replace(metric, record=judge.record(_held_out(estimator, features, marks, judge)))
    scores = metric.record.scores
    untrained = judge.scores((untrained_metric(features), judge.pages))
    if not learner:
        live = judge.fair_scores(incumbent) if incumbent else None
        decision = verdict(judge, scores, untrained, live)
    gain, error = judge.mean(scores - untrained)
    if np.isinf(error):
        return Outcome(metric, *decision, feature_weights=weights)
    # As a gain over a common base, scores on one fold compare with scores on all.
    base, _ = judge.mean(untrained)
    return Outcome(metric, *decision, min(max(base + gain, 0), 1), base, weights)


def _held_out(estimator: Learner, features: Features, marks: Marks, judge: Judge) -> Scores:
    """On as few folds as will do, since some learners take minutes."""
    trials = []
    for fold in judge.folds:
        trials.append((clone(estimator).learn(features, marks[fold.training]), fold.pages))
        if sum(len(pages) for _, pages in trials) >= MINIMUM_SESSIONS:
            break
    return judge.scores(*trials)
