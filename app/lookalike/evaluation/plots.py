"""The report's figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lookalike.evaluation.results import Evaluation, Result, by_learner, by_log
from lookalike.evaluation.tables import log_title

_WIDTH = 10.5


def figures(evaluation: Evaluation) -> dict[str, Figure]:
    """Each figure by its caption."""
    results = evaluation.results
    styles = _line_styles(list(by_learner(results)))
    drawn = {
        "Precision by number of results": _precision(results, styles),
        "Gain and training time": _gain_and_time(results),
    }
    if evaluation.curve:
        drawn["Gain against number of sessions"] = _curve(evaluation.curve, styles)
    return drawn


def _line_styles(learners: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Twenty learners need markers as well as colours. The untrained one is a dashed line."""
    styles: dict[str, dict[str, Any]] = {
        name: {"color": colormaps["tab10"](i % 10), "marker": "os^Dv<>"[i % 7], "markersize": 4}
        for i, name in enumerate(name for name in learners if name != "euclidean")
    }
    return styles | {"euclidean": {"color": "black", "linestyle": "--"}}


def _panels(count: int, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    panels = list(figure.subplots(1, count, sharey=True, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.9")
        axes.set_axisbelow(True)
    return figure, panels


def _legend(figure: Figure) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=7, frameon=False)


def _precision(results: Sequence[Result], styles: dict[str, dict[str, Any]]) -> Figure:
    logs = by_log(results)
    figure, panels = _panels(len(logs), 4.6)
    for axes, (log, rows) in zip(panels, logs.items(), strict=True):
        for result in rows:
            cutoffs, values = zip(*result.precision.items(), strict=True)
            axes.plot(cutoffs, values, label=result.learner, **styles[result.learner])
        axes.set_title(log_title(log).replace(": ", "\n"), fontsize=10)
        axes.set(xlabel="Results", xticks=cutoffs)
    panels[0].set_ylabel("Precision")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure)
    return figure


def _gain_and_time(results: Sequence[Result]) -> Figure:
    logs, learners = by_log(results), list(by_learner(results))
    figure, (gain, time) = _panels(2, 1.5 + len(learners) * (0.16 + 0.1 * len(logs)))
    thickness = 0.8 / len(logs)
    for place, (log, rows) in enumerate(logs.items()):
        heights = np.arange(len(rows)) + (place - (len(logs) - 1) / 2) * thickness
        spreads = [row.spread("gain") or np.nan for row in rows]
        gain.barh(
            heights,
            _means(rows, "gain"),
            thickness,
            xerr=spreads,
            error_kw={"linewidth": 0.8},
            label=log_title(log).replace(": ", "\n"),
        )
        time.barh(heights, _means(rows, "seconds"), thickness)
    gain.set_yticks(range(len(learners)), learners)
    gain.set(xlabel="Gain in MAP", ylim=(len(learners) - 0.4, -0.6))
    gain.xaxis.set_major_formatter(PercentFormatter(1))
    gain.axvline(0, color="black", linewidth=0.8)
    time.set_xlim(0.001, 2 * max(0.5, *_means(results, "seconds")))
    time.set(xlabel="Training time (CPU seconds)", xscale="log")
    time.xaxis.set_major_formatter("{x:g}")
    _legend(figure)
    return figure


def _curve(curve: Sequence[Result], styles: dict[str, dict[str, Any]]) -> Figure:
    figure, (axes,) = _panels(1, 4.6)
    sessions = [log.sessions for log in by_log(curve) if log]
    for name, rows in by_learner(curve).items():
        axes.plot(sessions, _means(rows, "gain"), label=name, **styles[name])
    axes.set(xlabel="Simulated sessions", ylabel="Gain in MAP", xscale="log")
    axes.set_xticks(sessions, [f"{count:,}" for count in sessions])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure)
    return figure


def _means(results: Sequence[Result], measure: str) -> list[float]:
    return [result.mean(measure) or 0 for result in results]
