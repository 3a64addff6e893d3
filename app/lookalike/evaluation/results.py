"""What an evaluation found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import groupby
from statistics import fmean, stdev
from typing import Any

type ClusteringScores = Mapping[str, Mapping[str, float]]
"""The `nmi` and `f1` of plain `kmeans`, of the `paper`'s algorithm and of what is `served`."""


@dataclass(frozen=True)
class Log:
    """A simulated feedback log."""

    name: str
    sessions: int
    noise: float


@dataclass(frozen=True)
class Run:
    """One learner on one log or split, with one seed. All scores are fractions."""

    learner: str
    seed: int
    map: float
    gain: float | None
    """Relative to the untrained metric. None where that scores nothing."""
    precision: dict[int, float]
    seconds: float
    """The processor time of training."""
    log: Log | None = None
    unseen_gain: float | None = None
    """The gain for queries that occur in no session. None where there are none."""
    rejected: str | None = None
    """Why the gate or the learner refused. The untrained metric was scored, as it would serve."""
    tuned: Mapping[str, float] = field(default_factory=dict)
    clustering: ClusteringScores | None = None
    """On the first log only, and only for learners that yield a metric."""


def relative_gain(score: float, untrained: float) -> float | None:
    return score / untrained - 1 if untrained else None


@dataclass(frozen=True)
class Result:
    """Runs that differ in their seed alone."""

    runs: Sequence[Run]

    @property
    def learner(self) -> str:
        return self.runs[0].learner

    @property
    def log(self) -> Log | None:
        return self.runs[0].log

    @property
    def precision(self) -> dict[int, float]:
        return {k: fmean(run.precision[k] for run in self.runs) for k in self.runs[0].precision}

    @property
    def rejected(self) -> list[str]:
        return [run.rejected for run in self.runs if run.rejected]

    @property
    def clustering(self) -> ClusteringScores | None:
        runs = [run.clustering for run in self.runs if run.clustering]
        if not runs:
            return None
        return {
            method: {name: fmean(run[method][name] for run in runs) for name in scores}
            for method, scores in runs[0].items()
        }

    def mean(self, measure: str) -> float | None:
        values = self._values(measure)
        return fmean(values) if values else None

    def spread(self, measure: str) -> float | None:
        """The standard deviation between seeds."""
        values = self._values(measure)
        return stdev(values) if len(values) > 1 else None

    def as_json(self) -> dict[str, Any]:
        shared = ("learner", "log")
        return {
            "learner": self.learner,
            "log": self.log and asdict(self.log),
            **{name: self.mean(name) for name in ("map", "gain", "unseen_gain", "seconds")},
            "gain_spread": self.spread("gain"),
            "precision": self.precision,
            "clustering": self.clustering,
            "rejected": len(self.rejected),
            "runs": [{k: v for k, v in asdict(r).items() if k not in shared} for r in self.runs],
        }

    def _values(self, measure: str) -> list[float]:
        return [value for run in self.runs if (value := getattr(run, measure)) is not None]


def gather(runs: Iterable[Run]) -> list[Result]:
    """One result per log and learner, in the order that they first ran."""
    groups: dict[tuple[Log | None, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.log, run.learner), []).append(run)
    return [Result(group) for group in groups.values()]


def by_log(results: Iterable[Result]) -> dict[Log | None, list[Result]]:
    return {log: list(group) for log, group in groupby(results, lambda result: result.log)}


def by_learner(results: Sequence[Result]) -> dict[str, list[Result]]:
    return {r.learner: [same for same in results if same.learner == r.learner] for r in results}


@dataclass(frozen=True)
class Evaluation:
    name: str
    protocol: str
    pictures: int
    categories: int
    features: tuple[str, ...]
    seeds: tuple[int, ...]
    skipped: Mapping[str, str]
    """Why each file that was left out was."""
    results: Sequence[Result]
    curve: Sequence[Result]
    """Results on ever longer logs."""

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "feedback": "simulated from category labels",
            "results": [result.as_json() for result in self.results],
            "curve": [result.as_json() for result in self.curve],
        }
