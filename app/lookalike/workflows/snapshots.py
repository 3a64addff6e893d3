"""Saved indexes: building them, trusting only sound ones, and clearing away the rest.

The database names each file and holds its checksum. So a file from another installation, or from a
future that a restored database never had, is not mistaken for ours.
"""

import logging
import secrets
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from lookalike import store
from lookalike.index.building import compress, sample_size
from lookalike.index.compressed import CompressedIndex
from lookalike.learning.metric import Metric
from lookalike.store.database import Database, Record
from lookalike.store.files import DataDirectory
from lookalike.store.locks import lead
from lookalike.store.metrics import UNTRAINED
from lookalike.workflows import placing
from lookalike.workflows.labels import labels_for
from lookalike.workflows.serving import (
    Recipe,
    needed_recipes,
    needs_snapshot,
    recipe_of,
    serving_features,
)

log = logging.getLogger(__name__)


class Snapshots:
    def __init__(self, database: Database, files: DataDirectory) -> None:
        self._database = database
        self._files = files
        # Every search asks for one, and making a path is slow.
        self._path = lru_cache(8)(files.snapshots.joinpath)

    def find(self, recipe: Recipe) -> Record | None:
        """The recipe's snapshot, unless its file is missing or damaged."""
        row = self._recorded(recipe)
        if row is None or self.is_untouched(row):
            return row
        # Copying a data folder changes the times of its files, but not what they hold.
        return self._recorded(recipe) if self._verify(row) else None

    def is_untouched(self, snapshot: Record) -> bool:
        return bool(_stamp(self._path(snapshot.name)) == snapshot.stamp)

    def verify_all(self) -> None:
        """Find damage that left no trace in a file's size or time."""
        with self._database.read() as connection:
            rows = store.snapshots.every(connection)
        for row in rows:
            self._verify(row)

    def open(self, recipe: Recipe, snapshot: Record) -> tuple[Metric, CompressedIndex]:
        if snapshot.metric:
            metric = Metric.from_bytes(snapshot.metric)
        else:
            metric = placing.stored_metric(self._database, recipe)
        return metric, CompressedIndex.mapped(self._path(snapshot.name))

    def renew(self, recipe: Recipe, old: Record | None) -> None:
        """Replace `old`, which is what `find` gave, unless another process does so first."""
        with self._sole_builder():
            found = self.find(recipe)
            if found and not (old and old.name == found.name):
                return
            with self._database.read() as connection:
                # Before any vector is read, so that whatever changes meanwhile is taken in again.
                change = store.state.last_change(connection)
                is_needed = needs_snapshot(connection, recipe)
            name = f"v{recipe.version}-{secrets.token_hex(8)}.faiss"
            try:
                values = self._build(recipe, self._path(name)) if is_needed else None
                self._replace(recipe, values and values | {"name": name, "change": change})
            finally:
                self._drop_unneeded()

    def tidy(self) -> None:
        with self._sole_builder():
            self._drop_unneeded()

    def _build(self, recipe: Recipe, path: Path) -> dict[str, object]:
        started, database = time.monotonic(), self._database
        with database.read() as connection:
            ids = store.vectors.complete_ids(connection, recipe.features)
        metric = placing.standardised_metric(database, recipe)
        # The batches already run side by side.
        with threadpool_limits(1):
            some = placing.place(
                database, recipe, metric, placing.drawn(ids, sample_size(len(ids)))
            )
            sample = np.random.default_rng(0).permutation(some.vectors)
            batches = placing.placed_batches(database, recipe, metric, ids)
            index = compress(sample, batches, len(ids), partial(labels_for, database))
        path.parent.mkdir(mode=0o700, exist_ok=True)
        index.save(path)
        seconds = time.monotonic() - started
        log.info(
            "Indexed %d pictures for version %d in %.0f s.", len(index), recipe.version, seconds
        )
        return {
            "version": recipe.version,
            "feature_versions": recipe.features,
            "metric": metric.to_bytes() if recipe.version == UNTRAINED else None,
            "checksum": _checksum(path),
            "stamp": _stamp(path),
        }

    def _replace(self, recipe: Recipe, values: dict[str, object] | None) -> None:
        with self._database.write() as connection:
            old = [row.name for row in store.snapshots.every(connection) if _fits(row, recipe)]
            store.snapshots.remove(connection, old)
            if values:
                store.snapshots.add(connection, **values)
            store.state.next_change(connection)

    def _drop_unneeded(self) -> None:
        with self._database.write() as connection:
            # The untrained version also finds duplicates, and is the last resort of searches.
            untrained = recipe_of(connection, UNTRAINED, serving_features(connection))
            needed = [untrained, *needed_recipes(connection)]
            rows = store.snapshots.every(connection)
            spare = [row.name for row in rows if not any(_fits(row, each) for each in needed)]
            # The newest stays, so that a rollback is quick.
            store.snapshots.remove(connection, spare[1:])
        kept = {row.name for row in rows} - set(spare[1:])
        for path in self._files.snapshots.glob("*.faiss"):
            if path.name not in kept:
                # Windows refuses while a process has it mapped. The next build tries again.
                with suppress(PermissionError):
                    path.unlink(missing_ok=True)

    def _verify(self, snapshot: Record) -> bool:
        path = self._path(snapshot.name)
        stamp = _stamp(path)
        is_sound = stamp is not None and _checksum(path) == snapshot.checksum
        if is_sound and stamp == snapshot.stamp:
            return True
        with self._database.write() as connection:
            if is_sound:
                store.snapshots.set_values(connection, snapshot.name, stamp=stamp)
            elif store.snapshots.remove(connection, [snapshot.name]):
                log.warning("The index %s is missing or damaged, and will be built again.", path)
                store.state.next_change(connection)
        return is_sound

    def _recorded(self, recipe: Recipe) -> Record | None:
        with self._database.read() as connection:
            rows = store.snapshots.every(connection)
        return next((row for row in rows if _fits(row, recipe)), None)

    @contextmanager
    def _sole_builder(self) -> Iterator[None]:
        """One at a time among all processes, which also bounds the memory that building takes."""
        lock = lead(self._database, self._files.root, "snapshots")
        try:
            while not lock.hold():
                time.sleep(0.1)
            yield
        finally:
            lock.release()


def _fits(snapshot: Record, recipe: Recipe) -> bool:
    return bool((snapshot.version, snapshot.feature_versions) == (recipe.version, recipe.features))


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}"


def _checksum(path: Path) -> int | None:
    checksum = 0
    try:
        with path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    except FileNotFoundError:
        return None
    return checksum
