"""Turning previews and words into vectors."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import batched
from pathlib import Path

import numpy as np

from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError
from lookalike.features import FEATURES
from lookalike.features.feature import Extractor, ModelSource, TextEncoder
from lookalike.imaging.preview import preview_pixels
from lookalike.settings import ALWAYS_ON, Settings
from lookalike.workflows.pool import CORES, Pool
from lookalike.workflows.reading import Reading, Request, Unusable, blame_crash, read

_BATCH = 8


class Extractors:
    """Loads each model at its first use, and once."""

    def __init__(
        self, model_dir: Path | None, on_download: Callable[[str, int, int], None] | None = None
    ) -> None:
        self._model_dir = model_dir
        self._on_download = on_download
        self._locks = {name: threading.Lock() for name in FEATURES}
        self._extractors: dict[str, Extractor] = {}
        self._text_encoders: dict[str, TextEncoder] = {}

    def __reduce__(self) -> tuple[Callable[[Path | None], Extractors], tuple[Path | None]]:
        """Sent to a cluster's worker, it becomes the one that lives there, models and all."""
        return _resident, (self._model_dir,)

    def load(self, name: str) -> Extractor:
        with self._locks[name]:
            if name not in self._extractors:
                self._extractors[name] = FEATURES[name].load(self._source(name))
            return self._extractors[name]

    def describe(self, name: str, previews: Sequence[bytes]) -> Vectors:
        return self.load(name)([preview_pixels(jpeg) for jpeg in previews])

    def describe_many(self, name: str, previews: Sequence[bytes], pool: Pool) -> Iterator[Vectors]:
        """A row each."""
        batches = batched(previews, min(_BATCH, len(previews) // pool.width + 1), strict=False)
        for rows in pool.map_with_model(partial(self.describe, name), batches):
            yield from rows

    def require(self, name: str) -> None:
        """Raises UnavailableError if the model cannot be had."""
        self.load(name)

    def describe_text(self, name: str, text: str) -> Vectors:
        if name not in self._text_encoders:
            if (load := FEATURES[name].load_text) is None:
                raise InvalidInputError(f"{name} does not understand words.")
            with self._locks[name]:
                if name not in self._text_encoders:
                    # Paging and refining ask for the same words again.
                    self._text_encoders[name] = lru_cache(256)(load(self._source(name)))
        return self._text_encoders[name](text).reshape(-1)

    def _source(self, name: str) -> ModelSource:
        return ModelSource(self._model_dir, self._on_download and partial(self._on_download, name))


_residents: dict[Path | None, Extractors] = {}


def _resident(model_dir: Path | None) -> Extractors:
    return _residents.setdefault(model_dir, Extractors(model_dir))


def describe_files(
    paths: Sequence[Path],
    features: Sequence[str],
    settings: Settings,
    on_progress: Callable[[int], None],
) -> tuple[dict[str, Vectors], dict[Path, str]]:
    """Vectors of the usable files, in order, and why the others are not. Stores nothing.

    `on_progress` is told how many files are done.
    """
    extractors = Extractors(settings.model_dir)
    rows: dict[str, list[Vectors]] = {name: [] for name in features}
    reasons: dict[Path, str] = {}
    done = 0
    with closing(Pool()) as pool:
        for batch in batched(paths, 64 * CORES, strict=False):
            readings: list[Reading] = []
            results = map(blame_crash, pool.map(read, map(Request, batch)))
            for path, result in zip(batch, results, strict=True):
                if isinstance(result, Reading):
                    readings.append(result)
                elif isinstance(result, Unusable):
                    reasons[path] = str(result.error)
            previews = [reading.preview.jpeg for reading in readings]
            for name in features:
                if name == ALWAYS_ON:
                    rows[name] += [reading.classic for reading in readings]
                else:
                    rows[name] += extractors.describe_many(name, previews, pool)
            on_progress(done := done + len(batch))
    vectors = {
        name: np.array(rows[name], np.float32).reshape(-1, FEATURES[name].dimensions)
        for name in features
    }
    return vectors, reasons
