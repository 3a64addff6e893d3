"""An evaluation as one HTML page that needs no other file."""

import io
from base64 import b64encode
from importlib.resources import read_text
from importlib.util import find_spec

from jinja2 import Template

from lookalike.errors import MissingExtraError
from lookalike.evaluation.results import Evaluation
from lookalike.evaluation.tables import describe, tables
lazy from lookalike.evaluation.plots import figures


def require_plots() -> None:
    if not find_spec("matplotlib"):
        raise MissingExtraError("A report", "report")


def render_report(evaluation: Evaluation) -> str:
    pictures = {}
    for caption, figure in figures(evaluation).items():
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        pictures[caption] = "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
    template: Template = Template(
        read_text("lookalike.templates", "report.html", encoding="utf-8"), autoescape=True
    )
    return template.render(
        evaluation=evaluation,
        description=describe(evaluation),
        figures=pictures,
        tables=tables(evaluation, range(101)),
    )
