"""An evaluation in words and tables, for the terminal and the report alike."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from lookalike.evaluation.results import Evaluation, Log, Result, by_learner, by_log, relative_gain

_METHODS = {
    "lrml": (
        "Feedback is simulated from the category labels. MAP is the LRML paper's: the mean of "
        "precision at 10 to 100, in percent. Gain is relative to untrained search (euclidean); "
        "unseen is the gain for queries that occur in no session."
    ),
    "emgmml": (
        "Learners train on the labels of 5% of the pictures and are tuned on a validation split. "
        "MAP is the EMGMML paper's (equation 21), in percent. Gain is relative to Euclidean "
        "distance on all the features, joined and standardised."
    ),
}
_CLUSTERINGS = {
    "paper": "paper: the LRML paper's constrained k-means, which obeys every must-link.",
    "served": "served: what the Explore page shows, given as many clusters as categories.",
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


def describe(evaluation: Evaluation) -> str:
    first, last = evaluation.seeds[0], evaluation.seeds[-1]
    seeds = f"Means of seeds {first} to {last}, ± their standard deviation"
    left_out = f" Files left out: {len(evaluation.skipped):,}." if evaluation.skipped else ""
    return (
        f"{evaluation.pictures:,} pictures in {evaluation.categories:,} categories, described by "
        f"{' + '.join(evaluation.features)}.{left_out} {_METHODS[evaluation.protocol]} "
        f"{seeds if first != last else f'Seed {first}'}."
    )


def tables(evaluation: Evaluation, cutoffs: Container[int]) -> list[Table]:
    """One for each log, with the precision at those `cutoffs` that it has, then the others."""
    found = [_log_table(log, rows, cutoffs) for log, rows in by_log(evaluation.results).items()]
    if clustered := [result for result in evaluation.results if result.clustering]:
        found.append(_clustering_table(clustered))
    return [*found, _curve_table(evaluation.curve)] if evaluation.curve else found


def log_title(log: Log | None) -> str:
    if log is None:
        return "Labelled split"
    return f"{log.name.capitalize()} log: {log.sessions:,} sessions, {log.noise:.1%} wrong marks"


def _log_table(log: Log | None, results: Sequence[Result], cutoffs: Container[int]) -> Table:
    shown = [k for k in results[0].precision if k in cutoffs]
    gains = {"Gain": "gain"} | ({"Unseen": "unseen_gain"} if log else {})
    rows = [
        [
            result.learner,
            f"{100 * (result.mean('map') or 0):.1f}",
            *(_gain(result, measure) for measure in gains.values()),
            *(f"{100 * result.precision[k]:.1f}" for k in shown),
            f"{result.mean('seconds'):.2f}",
        ]
        for result in results
    ]
    header = ["Learner", "MAP", *gains, *(f"P@{k}" for k in shown), "CPU s"]
    return Table(log_title(log), header, rows, _rejections(results))


def _clustering_table(results: Sequence[Result]) -> Table:
    scores = {result.learner: found for result in results if (found := result.clustering)}
    plain = scores[results[0].learner]["kmeans"]

    def row(label: str, found: Mapping[str, float]) -> list[str]:
        cells = [label]
        for measure in ("nmi", "f1"):
            gain = relative_gain(found[measure], plain[measure])
            cells += [f"{found[measure]:.3f}", "n/a" if gain is None else f"{gain:+z.1%}"]
        return cells

    rows = [row("k-means", plain)]
    rows += [row(f"{name}, {way}", scores[name][way]) for way in _CLUSTERINGS for name in scores]
    header = ["Metric, algorithm", "NMI", "NMI gain", "Pairwise F1", "F1 gain"]
    title = f"Clustering with the {results[0].log and results[0].log.name} log"
    return Table(title, header, rows, [" ".join(_CLUSTERINGS.values())])


def _curve_table(curve: Sequence[Result]) -> Table:
    header = ["Learner", *(f"{log.sessions:,}" for log in by_log(curve) if log)]
    rows = [[name, *(_gain(r, "gain") for r in row)] for name, row in by_learner(curve).items()]
    return Table("Gain by number of sessions", header, rows, _rejections(curve))


def _gain(result: Result, measure: str) -> str:
    mean, spread = result.mean(measure), result.spread(measure)
    if mean is None:
        return "n/a"
    text = f"{mean:+z.1%}"
    if measure == "gain":
        text += (f" ±{100 * spread:.1f}" if spread else "") + ("*" if result.rejected else "")
    return text


def _rejections(results: Sequence[Result]) -> list[str]:
    return [
        f"* {result.learner}{f' on {result.log.sessions:,} sessions' if result.log else ''} was "
        f"rejected in {len(result.rejected)} of {len(result.runs)} runs, which score as untrained "
        f"search. {result.rejected[0]}"
        for result in results
        if result.rejected
    ]
