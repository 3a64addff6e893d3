"""The feedback log as JSON Lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lookalike import store
from lookalike.errors import NotFoundError, UnavailableError
from lookalike.store.database import Record
from lookalike.workflows import uploads
from lookalike.workflows.installation import Installation
from lookalike.workflows.transfer.log_format import Contributor, Judgement, Line, Query, Upload

_BATCH = 200


def export_log(installation: Installation) -> Iterator[bytes]:
    """Every session, oldest first."""
    after = 0
    while True:
        with installation.database.read() as connection:
            sessions = store.transfer.sessions_after(connection, after, _BATCH)
        if not sessions:
            return
        lines = _lines(installation, sessions)
        yield "".join(f"{line.model_dump_json(exclude_defaults=True)}\n" for line in lines).encode()
        after = sessions[-1].number


def _lines(installation: Installation, sessions: Sequence[Record]) -> Iterator[Line]:
    marks: dict[int, list[Record]] = defaultdict(list)
    with installation.database.read() as connection:
        for mark in store.sessions.marks(connection, [row.number for row in sessions]):
            marks[mark.session_number].append(mark)
        mentioned = {
            row.number: [row.image_id, *row.shown, *(mark.picture_id for mark in marks[row.number])]
            for row in sessions
        }
        digests = store.transfer.digests_of(
            connection, {*ids for ids in mentioned.values()} - {None}
        )
        keys = {key: store.keys.get(connection, key) for key in {row.key_id for row in sessions}}
    for row in sessions:
        key = keys[row.key_id]
        known = (digests[picture] for picture in mentioned[row.number] if picture in digests)
        yield Line(
            format=1,
            id=row.id,
            query=Query(
                sha256=digests[row.image_id][0] if row.image_id else None,
                upload=_upload(installation, row.upload_id) if row.upload_id else None,
                text=row.text,
            ),
            judgements=[
                Judgement(sha256=digests[picture][0], relevant=relevant, marked_at=moment)
                for _, picture, relevant, moment in marks[row.number]
            ],
            shown=[digests[picture][0] for picture in row.shown if picture in digests],
            aliases={first: others for first, *others in known if others},
            # A cluster's number means nothing anywhere else.
            filter={name: value for name, value in row.filter.items() if name != "cluster"},
            metric=row.metric,
            contributor=Contributor.model_validate(key, from_attributes=True) if key else None,
            visitor=row.visitor,
            excluded=row.excluded,
            created_at=row.created_at,
            updated_at=row.updated_at,
        )


def _upload(installation: Installation, upload_id: str) -> Upload:
    upload = uploads.get(installation, upload_id)
    preview = None
    with suppress(NotFoundError, UnavailableError):
        preview = uploads.preview(installation, upload)
    return Upload.model_construct(id=upload.id, sha256=upload.digest, preview=preview)
