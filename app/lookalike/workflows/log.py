"""The feedback log as learners take it: rows of vectors, and sessions that point at them."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.learning.sessions import Session
from lookalike.store.database import Record
from lookalike.workflows import uploads
from lookalike.workflows.installation import Installation

# Enough unmarked pictures to show the collection's shape, at a cost that stops growing.
_SAMPLE = 20_000

type Marks = dict[int, tuple[list[int], list[int]]]
"""By session number: the irrelevant picture ids, then the relevant."""


@dataclass(frozen=True)
class TrainingSet:
    ids: Indices
    """The picture in each row. Query uploads follow in rows of their own."""
    features: dict[str, Vectors]
    sessions: list[Session]


def training_set(installation: Installation, versions: dict[str, int]) -> TrainingSet:
    """Leaves out excluded sessions, and marks on pictures that have left the collection."""
    marks: Marks = defaultdict(lambda: ([], []))
    with installation.database.read() as connection:
        logged = store.sessions.trusted(connection)
        for number, picture_id, relevant in store.sessions.every_mark(connection):
            marks[number][relevant].append(picture_id)
        present = store.pictures.present_ids(connection)
    queries = {row.number: _query(installation, row) for row in logged}
    wanted = {*np.random.default_rng(0).permutation(present)[:_SAMPLE].tolist()}
    wanted |= {query for query in queries.values() if isinstance(query, int)}
    wanted |= {*side for row in logged for side in marks[row.number]}
    with installation.database.read() as connection:
        ids, features = store.vectors.load(connection, versions, wanted)

    row_of = {picture_id: row for row, picture_id in enumerate(ids.tolist())}
    outsiders: list[Record] = []
    sessions = []
    for session in logged:
        query = queries[session.number]
        irrelevant, relevant = (
            [row_of[key] for key in side if key in row_of and key != query]
            for side in marks[session.number]
        )
        if not relevant and not irrelevant:
            continue
        if query is None or isinstance(query, int):
            query_row = row_of.get(query)
        else:
            query_row = len(ids) + len(outsiders)
            outsiders.append(query)
        # Anonymous visitors have no key, and so share one voice.
        sessions.append(Session(relevant, irrelevant, query_row, contributor=session.key_id))
    if outsiders:
        features = {
            name: np.vstack([rows, *(uploads.vector(installation, u, name) for u in outsiders)])
            for name, rows in features.items()
        }
    return TrainingSet(ids, features, sessions)


def _query(installation: Installation, session: Record) -> int | Record | None:
    """A picture id, an upload from outside the collection, or nothing to show a learner."""
    if session.upload_id is None:
        picture_id: int | None = session.image_id
        return picture_id
    upload = uploads.get(installation, session.upload_id)
    if twin := uploads.twin(installation, upload):
        return int(twin.id)
    return upload if upload.preview is not None else None
