"""What the learning benchmarks share. All their feedback is simulated from folder names."""

import argparse
from pathlib import Path

import numpy as np

from lookalike.arrays import Vectors
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.measures import lrml_map
from lookalike.evaluation.users import NORMAL_NOISE, simulate_sessions
from lookalike.learning import Metric, Session
from lookalike.learning.training import train
from lookalike.settings import Settings
from lookalike.workflows.evaluation import load_collection


def parser(description: str | None, seeds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="has a subfolder for each category")
    parser.add_argument("--features", default="classic,dinov2")
    parser.add_argument("--seeds", type=int, default=seeds)
    return parser


def load(arguments: argparse.Namespace) -> Collection:
    return load_collection(arguments.folder, arguments.features.split(","), Settings())[0]


def simulate(
    collection: Collection, count: int, seed: int, noise: float = NORMAL_NOISE
) -> list[Session]:
    rng = np.random.default_rng(seed)
    return simulate_sessions(collection.untrained_space(), collection.labels, count, noise, rng)


def retrain(
    collection: Collection,
    sessions: list[Session],
    live: Metric | None = None,
    learner: str | None = None,
) -> Metric | None:
    """The metric that is live afterwards. None is untrained search."""
    outcome = train(learner, collection.features, sessions, incumbent=live, parts=collection.parts)
    return outcome.metric if outcome.accepted else live


def placed(collection: Collection, metric: Metric | None) -> Vectors:
    return metric.transform(collection.features) if metric else collection.untrained_space()


def map_of(collection: Collection, metric: Metric | None) -> float:
    return lrml_map(placed(collection, metric), collection.labels)
