"""Data folders of any size, whose vectors are drawn around those of real pictures."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, insert

from lookalike import store
from lookalike.arrays import Indices, Vectors, unit_length
from lookalike.learning.neighbours import nearest_among
from lookalike.learning.untrained import is_embedding
from lookalike.settings import Settings
from lookalike.store import tables
from lookalike.store.database import Record
from lookalike.workflows.browsing import summaries
from lookalike.workflows.features import apply_setting
from lookalike.workflows.installation import Installation
from lookalike.workflows.serving import serving_features
from tests.support.server import LOOKALIKE, environment

_NEIGHBOURS, _MIXED, _NOISE = 30, 3, 0.2
_WRONG_MARKS = 0.08
_BATCH = 20_000


@dataclass(frozen=True)
class Real:
    versions: dict[str, int]
    features: dict[str, Vectors]
    pictures: list[Record]
    subjects: list[str]
    """The subfolder of each picture."""
    neighbours: Indices


def open_installation(data_dir: Path) -> Installation:
    return Installation(Settings(data_dir=data_dir))


def seeded(work: Path, photos: Path, size: int) -> Path:
    """A data folder with the default features and simulated sessions. Later runs find it again."""
    data_dir = work / str(size)
    if not (done := data_dir / "seeded").exists():
        shutil.rmtree(data_dir, ignore_errors=True)
        real = _real(work / "real", photos)
        data_dir.mkdir()
        # Each picture borrows the preview of the one that it was drawn around.
        shutil.copytree(work / "real/previews", data_dir / "previews", copy_function=os.link)
        with open_installation(data_dir) as installation:
            apply_setting(installation)
            sources = _add_pictures(installation, real, size)
            _simulate_sessions(installation, np.array(real.subjects)[sources])
        done.touch()
    return data_dir


def _real(data_dir: Path, photos: Path) -> Real:
    if not (done := data_dir / "seeded").exists():
        settings = environment(data_dir=data_dir, features=None)
        subprocess.run([LOOKALIKE, "ingest", photos], env=settings, check=True)
        done.touch()
    with open_installation(data_dir) as installation, installation.database.read() as connection:
        versions = serving_features(connection)
        present = store.pictures.present_ids(connection)
        ids, features = store.vectors.load(connection, versions, present)
        keys = ids.tolist()
        rows, shown = store.pictures.by_id(connection, keys), summaries(connection, keys)
    strongest = next(iter(features.values()))
    neighbours = nearest_among(strongest, strongest, _NEIGHBOURS + 1)[0][:, 1:]
    subjects = [shown[key].path.split("/")[0] for key in keys]
    return Real(versions, features, [rows[key] for key in keys], subjects, neighbours)


def _add_pictures(installation: Installation, real: Real, size: int) -> Indices:
    """Gives the real picture that each was drawn around."""
    rng = np.random.default_rng(size)
    sources = rng.integers(len(real.pictures), size=size)
    with installation.database.write() as connection:
        # It does not exist, so it counts as an offline drive.
        folder_id = store.folders.add(connection, installation.files.root.with_name("archive"))
    for start in range(0, size, _BATCH):
        batch = dict(enumerate(sources[start : start + _BATCH].tolist(), start + 1))
        with installation.database.write() as connection:
            connection.exec_driver_sql("PRAGMA cache_size=-300000")
            _add_rows(connection, real, batch, folder_id, size)
            for name, vectors in _drawn(real, sources[start : start + _BATCH], rng).items():
                new = insert(tables.vectors).values(feature=name, version=real.versions[name])
                data = zip(batch, map(store.vectors.encode, vectors), strict=True)
                connection.execute(new, [{"picture_id": key, "data": row} for key, row in data])
    with installation.database.write() as connection:
        change = store.state.next_change(connection)
        for name, version in real.versions.items():
            values = {"serving_version": version, "filled_through": change}
            store.features.set_values(connection, name, **values)
    return sources


def _drawn(real: Real, sources: Indices, rng: np.random.Generator) -> dict[str, Vectors]:
    others = real.neighbours[
        sources[:, None], rng.integers(_NEIGHBOURS, size=(len(sources), _MIXED))
    ]
    rows = np.column_stack([sources, others])
    shares = rng.dirichlet(np.ones(_MIXED + 1), len(sources)).astype(np.float32)
    drawn = {}
    for name, vectors in real.features.items():
        mixed = np.vecmat(shares, vectors[rows])
        mixed += _NOISE * vectors.std(axis=0) * rng.standard_normal(mixed.shape, np.float32)
        drawn[name] = unit_length(mixed) if is_embedding(vectors) else mixed
    return drawn


def _add_rows(
    connection: Connection, real: Real, sources: dict[int, int], folder_id: int, size: int
) -> None:
    """In ten boxes of a hundred rolls each, so that a folder keeps 10% or 0.1%."""
    change = store.state.next_change(connection)
    pictures, contents, places, fields = [], [], [], []
    for key, source in sources.items():
        box, roll = divmod((key - 1) * 1000 // size, 100)
        path = f"box-{box}/roll-{roll:02}/IMG_{key:07}.jpg"
        taken_at = datetime(2000, 1, 1) + timedelta(days=9000 * key / size)
        own = {"id": key, "change": change, "taken_at": taken_at}
        pictures.append(real.pictures[source]._asdict() | own)
        contents.append({"digest": f"{key:064x}", "picture_id": key})
        places.append({"id": key, "picture_id": key, "raw_path": path.encode(), "path": path})
        fields.append({"place_id": key, "name": "subject", "value": real.subjects[source]})
    connection.execute(insert(tables.pictures), pictures)
    connection.execute(insert(tables.contents), contents)
    connection.execute(insert(tables.places).values(folder_id=folder_id, status="ready"), places)
    connection.execute(insert(tables.fields), fields)


def _simulate_sessions(installation: Installation, subjects: np.ndarray) -> None:
    """One for every hundred pictures: a user marks the top 20 by subject, with some mistakes."""
    rng = np.random.default_rng(0)
    index = installation.spaces.get().index
    queries = 1 + rng.choice(len(subjects), max(150, len(subjects) // 100), replace=False)
    with installation.database.write() as connection:
        for query, target in index.vectors_of(queries).items():
            shown, _ = index.search(target, 20, np.array([query]))
            is_alike = subjects[shown - 1] == subjects[query - 1]
            relevant = is_alike ^ (rng.random(len(shown)) < _WRONG_MARKS)
            marks = dict(zip(shown.tolist(), relevant.tolist(), strict=True))
            values = {"image_id": query, "filter": {}, "metric": 1, "shown": list(marks)}
            store.sessions.add(connection, marks, **values)
