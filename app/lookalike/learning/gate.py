"""Whether held-out feedback supports putting a new metric live."""

from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from lookalike.learning.constraints import MINIMUM_SESSIONS
from lookalike.learning.held_out import Judge, Scores

# The risk of taking random marks for meaningful ones. It is run anew at every retrain.
_RISK = 0.0005


class Verdict(NamedTuple):
    accepted: bool
    reason: str


def verdict(judge: Judge, scores: Scores, untrained: Scores, live: Scores | None) -> Verdict:
    """Each holds a score per session: the new metric's, untrained search's, the live metric's."""
    judged = len(judge.pages)
    if judged < MINIMUM_SESSIONS:
        return Verdict(
            False,
            f"Too little feedback to check a new metric: {judged} of the {MINIMUM_SESSIONS} "
            "sessions needed tell relevant results from irrelevant ones.",
        )
    quality, error = judge.mean(scores)
    result = (
        f"In {judged:,} held-out sessions, the new metric put a relevant picture before an "
        f"irrelevant one {quality:.0%} of the time"
    )
    if quality - 0.5 <= student.isf(_RISK, judged - 1) * error:
        return Verdict(False, f"{result}, which could be chance. More or steadier marks will help.")

    gain, error = judge.mean(scores - untrained)
    if gain <= error:
        return Verdict(
            False, f"{result}, not clearly more than untrained search ({quality - gain:.0%})."
        )
    if live is not None:
        lead, error = judge.mean(scores - live)
        # A tie goes to the newer metric, which has seen more marks and none that were excluded.
        if np.isfinite(error) and lead < -error:
            return Verdict(False, f"{result}, less than the live metric ({quality - lead:.0%}).")
    return Verdict(True, f"{result}, against {quality - gain:.0%} for untrained search.")
