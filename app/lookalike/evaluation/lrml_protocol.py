"""The LRML paper's protocol: learn from a simulated log, then query with every picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import process_time

import numpy as np

from lookalike.arrays import Vectors
from lookalike.errors import LookalikeError
from lookalike.evaluation.clustering import ClusteringTrial
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.measures import CUTOFFS, Scores, precision_at_cutoffs
from lookalike.evaluation.ranking import euclidean_costs
from lookalike.evaluation.results import Log, Run, relative_gain
from lookalike.evaluation.users import simulate_sessions, unseen_rows
from lookalike.learning.baselines.ranker import Ranker
from lookalike.learning.registry import DEFAULT_LEARNER, make_learner
from lookalike.learning.sessions import Session
from lookalike.learning.training import train


@dataclass(frozen=True)
class Trained:
    searcher: Vectors | Ranker
    """The pictures in the learned space, or the method itself if it yields none."""
    seconds: float
    rejected: str | None = None


def run_logs(
    collection: Collection, learners: Sequence[str], logs: Sequence[Log], seed: int
) -> Iterator[Run]:
    """One run for each log and learner, in that order."""
    space = collection.untrained_space()
    untrained = _precisions(collection, space)
    # Methods that ignore marks are the slowest, and need only one fit.
    settled = {"euclidean": (Trained(space, 0), untrained)}
    for log in logs:
        rng = np.random.default_rng(seed)
        sessions = simulate_sessions(space, collection.labels, log.sessions, log.noise, rng)
        unseen = unseen_rows(sessions, len(collection))
        # Clustering is slow beside scoring searches, so only the first log has it.
        trial = (
            ClusteringTrial(space, collection.labels, sessions, seed) if log is logs[0] else None
        )
        for name in learners:
            if name in settled:
                trained, precisions = settled[name]
            else:
                trained = train_as_served(name, collection, sessions, seed)
                precisions = _precisions(collection, trained.searcher)
                if isinstance(trained.searcher, Ranker) and not trained.searcher.uses_feedback:
                    settled[name] = trained, precisions
            yield Run(
                name,
                seed,
                map=float(precisions.mean()),
                gain=relative_gain(precisions.sum(), untrained.sum()),
                precision=dict(zip(CUTOFFS, precisions.mean(axis=0).tolist(), strict=True)),
                seconds=trained.seconds,
                log=log,
                unseen_gain=relative_gain(precisions[unseen].sum(), untrained[unseen].sum()),
                rejected=trained.rejected,
                clustering=trial.scores(trained.searcher)
                if trial and not isinstance(trained.searcher, Ranker)
                else None,
            )


def train_as_served(
    name: str, collection: Collection, sessions: Sequence[Session], seed: int
) -> Trained:
    """What search would use after this training run: the default learner has a gate to pass."""
    features, parts = collection.features, collection.parts
    learner = make_learner(name, parts=parts, seed=seed)
    start = process_time()
    if isinstance(learner, Ranker):
        return Trained(learner.fit(features, sessions), process_time() - start)
    asked = None if name == DEFAULT_LEARNER else name
    try:
        outcome = train(
            asked, features, sessions, incumbent=None, parts=parts, seed=seed, measure=False
        )
    except LookalikeError as error:
        return Trained(collection.untrained_space(), 0, str(error))
    seconds = process_time() - start
    if outcome.accepted and outcome.metric:
        return Trained(outcome.metric.transform(features), seconds)
    return Trained(collection.untrained_space(), seconds, outcome.reason)


def _precisions(collection: Collection, searcher: Vectors | Ranker) -> Scores:
    costs = searcher.costs if isinstance(searcher, Ranker) else euclidean_costs(searcher)
    rows = np.arange(len(collection))
    return precision_at_cutoffs(collection.hits(costs, rows, rows, CUTOFFS[-1]))
