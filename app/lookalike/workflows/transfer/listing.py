"""Pictures with their fields as CSV, in the form that the import reads back."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

from lookalike import store
from lookalike.store.pictures import Status
from lookalike.workflows.installation import Installation
from lookalike.workflows.transfer.columns import EXTERNAL_ID, FACTS, PATH, as_cell

_BATCH = 1000


def listing(installation: Installation, picture_ids: Sequence[int] | None) -> Iterator[bytes]:
    """In the order given, or the whole collection. Pictures that have left it get no row."""
    with installation.database.read() as connection:
        ids = dict.fromkeys(
            store.pictures.present_ids(connection) if picture_ids is None else picture_ids
        )
        names = store.catalogue.field_names(connection, picture_ids)
    batches = (_rows(installation, some, names) for some in batched(ids, _BATCH, strict=False))
    return as_csv([PATH, EXTERNAL_ID, *FACTS, *names], batches)


def as_csv(header: Sequence[str], batches: Iterable[Iterable[Sequence[object]]]) -> Iterator[bytes]:
    # Excel reads UTF-8 only if it starts with a byte order mark.
    yield _lines([header]).encode("utf-8-sig")
    for rows in batches:
        yield _lines(rows).encode()


def _lines(rows: Iterable[Sequence[object]]) -> str:
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_STRINGS)
    writer.writerows([as_cell(v) if isinstance(v, str) else v for v in row] for row in rows)
    return text.getvalue()


def _rows(
    installation: Installation, ids: Sequence[int], names: Sequence[str]
) -> Iterator[Sequence[object]]:
    """A row for each place that the catalogue describes, or else for the picture's first."""
    with installation.database.read() as connection:
        pictures = store.pictures.by_id(connection, ids)
        places = store.places.of_pictures(connection, ids)
        fields = store.fields.of_places(
            connection, [*(p.id for p in own) for own in places.values()]
        )
    for picture in (pictures[key] for key in ids if key in places):
        if picture.status != Status.PRESENT:
            continue
        facts = picture.id, picture.width, picture.height, picture.taken_at, picture.caption
        own = places[picture.id]
        for place in [each for each in own if each.external_id or fields[each.id]] or own[:1]:
            yield (
                place.path,
                place.external_id,
                *facts,
                picture.digest,
                *map(fields[place.id].get, names),
            )
