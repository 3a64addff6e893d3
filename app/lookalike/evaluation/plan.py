"""Which runs make up an evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from lookalike.errors import InvalidInputError
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.emgmml_protocol import run_split
from lookalike.evaluation.lrml_protocol import run_logs
from lookalike.evaluation.results import Log, Run
from lookalike.evaluation.users import NOISY_NOISE, NORMAL_NOISE
from lookalike.learning.registry import LEARNERS, find_learner

NORMAL_LOG = Log("normal", 150, NORMAL_NOISE)
PAPER_LOGS = (NORMAL_LOG, Log("small", 50, NORMAL_NOISE), Log("noisy", 150, NOISY_NOISE))
CURVE_SESSIONS = (10, 30, 100, 300, 1000)


@dataclass(frozen=True)
class Plan:
    protocol: str
    learners: Sequence[str]
    seeds: Sequence[int]
    logs: Sequence[Log] = ()
    curve: Sequence[Log] = ()

    @classmethod
    def from_choices(
        cls,
        protocol: str,
        learners: Sequence[str],
        seeds: Sequence[int],
        *,
        sessions: int | None = None,
        noise: float | None = None,
        curve: bool = False,
    ) -> Self:
        """Untrained search always comes first. `sessions` or `noise` replace the paper's logs."""
        names = list(dict.fromkeys(["euclidean", *(LEARNERS if "all" in learners else learners)]))
        for name in names:
            find_learner(name)
        custom = sessions is not None or noise is not None
        if protocol == "emgmml":
            if custom or curve:
                raise InvalidInputError(
                    "The emgmml protocol learns from labels, so it has no sessions, noise or curve."
                )
            return cls(protocol, names, seeds)
        sessions = NORMAL_LOG.sessions if sessions is None else sessions
        noise = NORMAL_LOG.noise if noise is None else noise
        if not 0 <= noise <= 1:
            raise InvalidInputError("The noise is a probability, from 0 to 1.")
        logs = [Log("custom", sessions, noise)] if custom else PAPER_LOGS
        growing = [Log("curve", count, noise) for count in CURVE_SESSIONS if curve]
        return cls(protocol, names, seeds, logs, growing)

    @property
    def run_count(self) -> int:
        return len(self.seeds) * len(self.learners) * (len(self.logs) + len(self.curve) or 1)

    def runs(self, collection: Collection) -> Iterator[Run]:
        for seed in self.seeds:
            if self.protocol == "emgmml":
                yield from run_split(collection, self.learners, seed)
            else:
                yield from run_logs(collection, self.learners, [*self.logs, *self.curve], seed)
