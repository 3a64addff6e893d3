"""Compiled graphs, kept per user so that each is built once."""

import logging
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

log = logging.getLogger(__name__)


def cached_graph(name: str, recipe: str, build: Callable[[], bytes]) -> bytes:
    """A graph made by another recipe is replaced, so old ones do not pile up."""
    path = user_cache_path("lookalike", appauthor=False) / "graphs" / f"{name}.zip"
    try:
        with zipfile.ZipFile(path) as archive:  # For its checksum.
            return archive.read(recipe)
    except Exception:  # Absent, outdated or damaged, which zipfile reports in many ways.
        log.info("Building the %s graph", name)
    graph = build()
    try:
        _write(path, recipe, graph)
    except OSError as error:
        log.warning("Could not keep the %s graph, so it will be built again: %s", name, error)
    return graph


def _write(path: Path, recipe: str, graph: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(recipe, graph)
        draft.replace(path)
