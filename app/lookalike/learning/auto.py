"""The default learner: LRML on each feature, weighted, then moved along the feedback graph."""

from dataclasses import replace

import numpy as np

from lookalike.learning.base import Learner
from lookalike.learning.constraints import Marks
from lookalike.learning.fitter import Branches, Fitter
from lookalike.learning.held_out import Judge, Scores
from lookalike.learning.metric import Features, Metric
from lookalike.learning.weighting import feature_weights

_SHORT_REACH = 0.4
_FULL_REACH = 0.8


class Auto(Learner):
    """Chooses `weights_` for the features and the graph's `reach_` on held-out sessions."""

    weights_: dict[str, float]
    reach_: float

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def learn(self, features: Features, marks: Marks) -> Metric:
        judge, fitter = Judge(features, marks, self.seed), Fitter(features, marks, self.seed)
        logs = [marks[fold.training] for fold in judge.folds]
        branches = [fitter.branches(log) for log in logs]
        self.weights_ = _weights(judge, branches, list(features))

        # Between anchors a pull is only estimated, so with few anchors it must count for less.
        usual = _SHORT_REACH + (_FULL_REACH - _SHORT_REACH) * fitter.coverage
        reaches = usual, usual / 2
        trials = [
            (fitter.metrics(fitted, self.weights_, log, reaches), fold.pages)
            for fitted, log, fold in zip(branches, logs, judge.folds, strict=True)
        ]
        scores = [
            judge.scores(*((metrics[choice], pages) for metrics, pages in trials))
            for choice in range(len(reaches))
        ]
        choice = _best(judge, scores)
        self.reach_ = reaches[choice]

        [metric] = fitter.metrics(fitter.branches(marks), self.weights_, marks, [self.reach_])
        return replace(metric, record=judge.record(scores[choice]))


def _weights(judge: Judge, branches: list[Branches], names: list[str]) -> dict[str, float]:
    """`branches` has a fit for each fold."""
    margins: list[Scores] = []
    evidence: list[float] = []
    for fold, fitted in zip(judge.folds, branches, strict=True):
        columns = [judge.margins(Metric((name,), fitted[name]), fold.pages) for name in names]
        margins += map(np.column_stack, zip(*columns, strict=True))
        evidence += [judge.weights[page.session] for page in fold.pages]
    weights = feature_weights(margins, np.array(evidence), len(names))
    return dict(zip(names, weights.tolist(), strict=True))


def _best(judge: Judge, candidates: list[Scores]) -> int:
    """The first, unless another is clearly better."""
    gains = (judge.mean(scores - candidates[0]) for scores in candidates)
    return int(np.argmax([gain - 2 * error for gain, error in gains]))
