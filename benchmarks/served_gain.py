"""The LRML paper's experiment through REST alone, with simulated users.

By default it is the paper's exact system: the classic feature, and the lrml learner.
"""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from service import Service, serving

from lookalike.evaluation.measures import CUTOFFS, precision_at_cutoffs
from lookalike.evaluation.users import NORMAL_NOISE


def mean_average_precision(service: Service, category: dict[int, str]) -> float:
    hits = [
        [
            category[found] == category[query]
            for found in service.search(image_id=query, limit=CUTOFFS[-1])
        ]
        for query in category
    ]
    return 100 * float(precision_at_cutoffs(np.array(hits)).mean())


def log_session(
    service: Service, category: dict[int, str], noise: float, rng: np.random.Generator
) -> None:
    query = int(rng.choice(list(category)))
    judgements = [
        {
            "image_id": found,
            "relevant": (category[found] == category[query]) != (rng.random() < noise),
        }
        for found in service.search(image_id=query, metric=1)
    ]
    service.post("sessions", query={"image_id": query}, judgements=judgements)


def main(
    folder: Annotated[Path, typer.Argument(help="Holds one subfolder of pictures per category.")],
    features: str = "classic",
    learner: Annotated[str, typer.Option(help="Empty for the default, behind its gate.")] = "lrml",
    sessions: Annotated[
        str, typer.Option(help="Retrain when the log reaches each size.")
    ] = "3,30,150",
    noise: float = NORMAL_NOISE,
    seed: int = 0,
    data_dir: Annotated[Path | None, typer.Option(help="One that has no sessions yet.")] = None,
) -> None:
    rng = np.random.default_rng(seed)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(data_dir or Path(scratch), features, folder) as service,
    ):
        service.wait_until_indexed()
        category = {key: path.split("/")[0] for key, path in service.paths().items()}
        scores = {1: mean_average_precision(service, category)}
        print(f"{len(category)} pictures, untrained MAP {scores[1]:.2f}")
        for size in map(int, sessions.split(",")):
            for _ in range(size - service.get("status")["sessions"]):
                log_session(service, category, noise, rng)
            start = time.perf_counter()
            run = service.train(learner=learner or None)
            seconds = time.perf_counter() - start
            if (live := service.get("status")["metric"]["version"]) not in scores:
                scores[live] = mean_average_precision(service, category)
            gain = scores[live] / scores[1] - 1
            outcome = f"{run['status']} in {seconds:.1f} s"
            print(f"{size} sessions: {outcome}, MAP {scores[live]:.2f} ({gain:+.1%})")


if __name__ == "__main__":
    typer.run(main)
