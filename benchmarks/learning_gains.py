"""Gain in MAP over untrained search, for normal, noisy and large logs."""

import numpy as np
from learning_setup import load, parser, placed, retrain, simulate

from lookalike.evaluation.measures import lrml_precisions
from lookalike.evaluation.users import NOISY_NOISE, NORMAL_NOISE, unseen_rows

LOGS = [(150, NORMAL_NOISE), (150, NOISY_NOISE), (1000, NORMAL_NOISE)]


def main() -> None:
    options = parser(__doc__, seeds=5)
    options.add_argument("--learner", help="without it, the default learner behind its gate")
    arguments = options.parse_args()
    collection = load(arguments)
    before = lrml_precisions(collection.untrained_space(), collection.labels)
    print(f"Untrained MAP {before.mean():.1%}")
    for count, noise in LOGS:
        gains, unseen_gains = [], []
        for seed in range(arguments.seeds):
            sessions = simulate(collection, count, seed, noise)
            metric = retrain(collection, sessions, learner=arguments.learner)
            after = lrml_precisions(placed(collection, metric), collection.labels)
            gains.append(after.sum() / before.sum() - 1)
            if len(unseen := unseen_rows(sessions, len(collection))) >= 30:
                unseen_gains.append(after[unseen].sum() / before[unseen].sum() - 1)
        print(
            f"{count} sessions, {noise:.1%} noise: {np.mean(gains):+.1%}",
            f"({min(gains):+.1%} to {max(gains):+.1%}), queries in no session",
            f"{np.mean(unseen_gains):+.1%}" if unseen_gains else "too few",
            flush=True,
        )


if __name__ == "__main__":
    main()
