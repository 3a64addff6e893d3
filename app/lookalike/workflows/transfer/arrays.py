"""Vectors and metrics as NumPy's .npz files."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import batched
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from lookalike import store
from lookalike.errors import ConflictError
from lookalike.learning.metric import Metric
from lookalike.workflows import versions
from lookalike.workflows.browsing import summaries
from lookalike.workflows.installation import Installation
from lookalike.workflows.placing import standardised_metric
from lookalike.workflows.serving import active_version, recipe_of, serving_features
from lookalike.workflows.transfer.archive import Member, zipped

_BATCH = 4096


def metric(installation: Installation, version: int | None) -> Metric:
    """The active version unless another is named."""
    if version is not None and not versions.get(installation, version).usable:
        raise ConflictError(f"Version {version} has no metric for the features now in use.")
    with installation.database.read() as connection:
        serving = serving_features(connection)
        recipe = recipe_of(connection, version or active_version(connection, serving), serving)
    return standardised_metric(installation.database, recipe)


def vectors(installation: Installation, version: int | None) -> Iterator[bytes]:
    """A row for each picture: who it is, each feature in service, and its point under a metric."""
    placing = metric(installation, version)
    with installation.database.read() as connection:
        serving = serving_features(connection)
        ids = store.pictures.present_ids(connection)
    if not ids:
        raise ConflictError("The collection is empty, so there are no vectors.")
    batches = batched(ids, _BATCH, strict=False)
    return zipped(
        _members(installation, (_arrays(installation, serving, placing, b) for b in batches))
    )


def _arrays(
    installation: Installation, serving: dict[str, int], placing: Metric, wanted: Sequence[int]
) -> dict[str, NDArray[Any]]:
    with installation.database.read() as connection:
        shown = summaries(connection, wanted)
        ids, features = store.vectors.load(connection, serving, shown)
        pictures = store.pictures.by_id(connection, shown)
    if not (keys := ids.tolist()):
        return {}
    return {
        "id": ids,
        "path": np.array([shown[key].path for key in keys]),
        "external_id": np.array([next(iter(shown[key].external_ids), "") for key in keys]),
        "sha256": np.array([pictures[key].digest for key in keys]),
        **features,
        "points": placing.transform(features),
    }


def _members(
    installation: Installation, batches: Iterator[dict[str, NDArray[Any]]]
) -> Iterator[Member]:
    """An array's header states its size, so the batches wait on disk until that is known."""
    with ExitStack() as stack:
        spools: dict[str, _Spool] = {}
        for batch in batches:
            for name, rows in batch.items():
                if name not in spools:
                    file = stack.enter_context(TemporaryFile(dir=installation.files.root))
                    spools[name] = _Spool(file, rows)
                spools[name].add(rows)
        for name, spool in spools.items():
            yield spool.as_member(f"{name}.npy")


class _Spool:
    def __init__(self, file: IO[bytes], like: NDArray[Any]) -> None:
        self._file, self._dtype, self._row_shape = file, like.dtype, like.shape[1:]
        self._lengths: list[int] = []

    def add(self, rows: NDArray[Any]) -> None:
        np.save(self._file, rows)
        # Text is as wide as its longest row.
        self._dtype = np.result_type(self._dtype, rows.dtype)
        self._lengths.append(len(rows))

    def as_member(self, name: str) -> Member:
        shape = sum(self._lengths), *self._row_shape
        info = ZipInfo(name)
        info.file_size = math.prod(shape) * self._dtype.itemsize
        # Text is mostly padding, whereas floats hardly shrink.
        return Member(info, self._chunks(shape), level=int(self._dtype.kind == "U"))

    def _chunks(self, shape: tuple[int, ...]) -> Iterator[bytes]:
        layout = {"descr": self._dtype.str, "fortran_order": False, "shape": shape}
        npy.write_array_header_1_0(header := io.BytesIO(), layout)
        yield header.getvalue()
        self._file.seek(0)
        for _ in self._lengths:
            yield np.load(self._file).astype(self._dtype).tobytes()
