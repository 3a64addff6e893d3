"""What results show of each picture, kept in its snapshot.

Fetching that from a large database would take longer than the search. A snapshot forgets a picture
once it changes, so whatever alters a place must mark its picture as changed.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic_core import from_json, to_json

from lookalike import store
from lookalike.arrays import Indices
from lookalike.index.live import LiveIndex
from lookalike.store.database import Database


def labels_for(database: Database, picture_ids: Indices) -> list[bytes]:
    """Empty for a picture with several places, since a drive going offline reorders them."""
    ids = picture_ids.tolist()
    rows = store.pictures.look_up_paths(database, ids)
    places = Counter(row[0] for row in rows)
    labels = {row[0]: to_json(tuple(row)) for row in rows if places[row[0]] == 1}
    return [labels.get(key, b"") for key in ids]


def paths(database: Database, index: LiveIndex, picture_ids: list[int]) -> list[Sequence[Any]]:
    """As `store.pictures.with_paths`, asking the database only for what the index lacks."""
    labels = index.labels_of(np.array(picture_ids, np.int64))
    rows: list[Sequence[Any]] = from_json(b"[%b]" % b",".join(filter(None, labels)))
    if len(rows) < len(picture_ids):
        rows += store.pictures.look_up_paths(database, set(picture_ids) - {row[0] for row in rows})
    return rows
