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
    leads = scores - (untrained if live is None else live)
    if loss := _clear_loss(judge, leads):
        return Verdict(False, f"{result}, less than the live metric ({quality + loss:.0%}).")
    if _clear_loss(judge, np.where(judge.flood, np.nan, leads)):
        return Verdict(
            False,
            "One contributor made most of the sessions, and the new metric does worse than the "
            "live one in everyone else's. Exclude that contributor's marks if they are wrong.",
        )
    return Verdict(True, f"{result}, against {quality - gain:.0%} for untrained search.")


def _clear_loss(judge: Judge, leads: Scores) -> float:
    """0 for a tie, which goes to the newer metric: it has seen more marks, and no excluded ones."""
    lead, error = judge.mean(leads)
    return -lead if -lead > error else 0
