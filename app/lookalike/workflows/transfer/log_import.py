"""Taking in a feedback log from JSON Lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import batched, islice
from typing import Any, BinaryIO, Literal

from pydantic import ValidationError
from sqlalchemy import Connection

from lookalike import store
from lookalike.store.database import Record
from lookalike.store.transfer import Marks
from lookalike.workflows.installation import Installation
from lookalike.workflows.transfer.log_format import Contributor, Line, Upload
from lookalike.workflows.transfer.text import UTF_8, LineError, lines_of

type Outcome = Literal["added", "updated", "unchanged", "skipped"]

# Sessions to a transaction, so that a long log never keeps a mark waiting.
_BATCH = 200
_MOST_LISTED = 1000


@dataclass(frozen=True)
class LogReport:
    added: int
    updated: int
    unchanged: int
    skipped: int
    unmatched_marks: int
    unmatched_pictures: int
    unmatched_sha256: list[str]


def import_log(installation: Installation, file: BinaryIO) -> LogReport:
    """Sessions keep their ids, so a second import only adds what has changed or now matches."""
    # A whole reading first, so that a fault anywhere in the file changes nothing.
    for _ in _parsed(file):
        pass
    outcomes: Counter[Outcome] = Counter()
    unmatched: dict[str, None] = {}
    unmatched_marks = 0
    for lines in batched(_parsed(file), _BATCH, strict=False):
        with installation.database.write() as connection:
            merge = _Merge(connection, lines)
            outcomes.update(merge.run())
        for line in lines:
            unmatched |= {key: None for key in line.marked_digests() if key not in merge.ids}
            unmatched_marks += sum(mark.sha256 not in merge.ids for mark in line.judgements)
    return LogReport(
        added=outcomes["added"],
        updated=outcomes["updated"],
        unchanged=outcomes["unchanged"],
        skipped=outcomes["skipped"],
        unmatched_marks=unmatched_marks,
        unmatched_pictures=len(unmatched),
        unmatched_sha256=list(islice(unmatched, _MOST_LISTED)),
    )


def _parsed(file: BinaryIO) -> Iterator[Line]:
    with lines_of(file, UTF_8, "Import a feedback log as it was exported.") as lines:
        for number, text in enumerate(lines, start=1):
            if text.isspace() or not text:
                continue
            try:
                yield Line.model_validate_json(text)
            except ValidationError as error:
                fault = error.errors()[0]
                where = ".".join(map(str, fault["loc"]))[:100] or "this is not a session"
                cause = fault["msg"].removeprefix("Value error, ").replace(" line 1 ", " ")
                raise LineError(number, f"{where}: {cause}") from None


class _Merge:
    """Some lines, within one transaction."""

    def __init__(self, connection: Connection, lines: Sequence[Line]) -> None:
        self._connection = connection
        # Logs that were joined together can hold a session twice. The later state counts.
        self._lines: dict[str, Line] = {}
        for line in lines:
            if line.updated_at >= self._lines.get(line.id, line).updated_at:
                self._lines[line.id] = line
        self._repeats = len(lines) - len(self._lines)
        self.ids = _picture_ids(connection, lines)
        self._sessions = store.transfer.sessions_by_id(connection, self._lines)
        self._marks: dict[int, dict[int, tuple[bool, datetime]]] = defaultdict(dict)
        numbers = [row.number for row in self._sessions.values()]
        for number, picture_id, relevant, moment in store.sessions.marks(connection, numbers):
            self._marks[number][picture_id] = relevant, moment
        self._new_marks: dict[int, Marks] = {}
        self._keys: dict[Contributor, int] = {}

    def run(self) -> list[Outcome]:
        outcomes = [self._take(line) for line in self._lines.values()]
        store.transfer.replace_marks(self._connection, self._new_marks)
        return outcomes + ["unchanged"] * self._repeats

    def _take(self, line: Line) -> Outcome:
        marks = {
            self.ids[mark.sha256]: (mark.relevant, mark.marked_at)
            for mark in line.judgements
            if mark.sha256 in self.ids
        }
        session = self._sessions.get(line.id)
        if session is None and line.judgements and not marks:
            return "skipped"
        key_id = self._key_id(line.contributor) if line.contributor else None
        values = {
            "image_id": self.ids.get(line.query.sha256 or ""),
            "shown": [self.ids[digest] for digest in line.shown if digest in self.ids],
            "excluded": line.excluded,
            "updated_at": line.updated_at,
        }
        if session:
            return self._update(session, values, marks)
        number = store.transfer.add_session(
            self._connection,
            **values,
            **line.model_dump(include={"id", "filter", "metric", "created_at"}),
            text=line.query.text,
            upload_id=self._upload_id(line.query.upload) if line.query.upload else None,
            key_id=key_id,
            visitor=None if key_id else line.visitor,
        )
        self._new_marks[number] = marks
        return "added"

    def _update(self, session: Record, offered: dict[str, Any], marks: Marks) -> Outcome:
        """The later state wins. An exclusion on either side holds."""
        present = self._marks[session.number]
        values = {
            "image_id": session.image_id or offered["image_id"],
            "excluded": session.excluded or offered["excluded"],
        }
        if offered["updated_at"] > session.updated_at:
            values = offered | values
        elif offered["updated_at"] == session.updated_at:
            # The same state, of which each side may have matched other pictures.
            marks = {**marks, **present}
            values["shown"] = max(session.shown, offered["shown"], key=len)
        else:
            marks = present
        if marks == present and all(getattr(session, name) == values[name] for name in values):
            return "unchanged"
        store.sessions.set_values(self._connection, session.number, **values)
        self._new_marks[session.number] = marks
        return "updated"

    def _key_id(self, who: Contributor) -> int:
        """A contributor from elsewhere becomes a key that has no secret, and so no access."""
        if who not in self._keys:
            if key := store.transfer.key_made_at(self._connection, who.name, who.created_at):
                store.keys.set_values(
                    self._connection, key.id, excluded=key.excluded or who.excluded
                )
                self._keys[who] = key.id
            else:
                self._keys[who] = store.keys.add(self._connection, role="searcher", **dict(who))
        return self._keys[who]

    def _upload_id(self, upload: Upload) -> str:
        if store.uploads.get(self._connection, upload.id) is None:
            # The collection's own preview serves for content that it holds, and goes with it.
            is_known = store.transfer.ids_of(self._connection, [upload.sha256])
            preview = None if is_known else upload.preview
            store.transfer.add_upload(
                self._connection, id=upload.id, digest=upload.sha256, preview=preview
            )
        return upload.id


def _picture_ids(connection: Connection, lines: Sequence[Line]) -> dict[str, int]:
    aliases = {**line.aliases for line in lines}
    digests = {*(*line.marked_digests(), *line.shown) for line in lines}
    ids = store.transfer.ids_of(connection, digests.union(*aliases.values()))
    by_alias = {first: ids[other] for first in aliases for other in aliases[first] if other in ids}
    return by_alias | ids
