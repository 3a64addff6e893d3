"""Reading a catalogue from CSV, as spreadsheets save it."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from lookalike.errors import InvalidInputError
from lookalike.workflows.transfer import columns
from lookalike.workflows.transfer.columns import EXTERNAL_ID, FACTS, PATH, SHA256
from lookalike.workflows.transfer.text import LineError, lines_of

# The usual names of the column that says which picture a row is about, best first.
_PATH_NAMES = ("path", "filepath", "imagepath", "relativepath")
_KEY_NAMES = (
    *_PATH_NAMES, "filename", "file", "imagefile", "imagename", "sourcefile",
    "externalid", "image", "picture", "photo",
)  # fmt: skip
_DELIMITERS = ",;\t|"
# A title, notes or Excel's "sep=;" may stand above the header.
_ROWS_ABOVE_HEADER = 30
_ADVICE = (
    "Save it as CSV UTF-8, or name its encoding: utf-16 for Excel's Unicode Text, "
    "or cp1252 for its plain CSV in Western languages."
)


@dataclass(frozen=True)
class Row:
    line: int
    key: str
    external_id: str
    sha256: str
    fields: dict[str, str | None]
    """None for an empty cell."""


class Sheet:
    """Finds the header at once. The rows can be read any number of times."""

    def __init__(
        self, file: BinaryIO, encoding: str, key: str | None, known: Collection[str] = ()
    ) -> None:
        """A column takes the name of a `known` field from which it differs only in case."""
        self._file, self._encoding = file, encoding
        wanted = (_plain(key),) if key else _KEY_NAMES
        self._header_line, self._delimiter, self._names = self._find_header(wanted, key)
        plain = [_plain(name) for name in self._names]
        self._key = next(plain.index(name) for name in wanted if name in plain)
        self._external_id = plain.index("externalid") if "externalid" in plain else None
        self._sha256 = plain.index(SHA256) if SHA256 in plain else None
        self.key = self._names[self._key]
        self.has_paths = plain[self._key] in _PATH_NAMES
        self.by_external_id = self._key == self._external_id
        others = {
            at: name
            for at, name in enumerate(self._names)
            if at not in {self._key, self._external_id}
        }
        self.skipped = [name for name in others.values() if name in {PATH, EXTERNAL_ID, *FACTS}]
        spellings = {name.casefold(): name for name in known}
        self._fields = {
            at: name if name in known else spellings.get(name.casefold(), name)
            for at, name in others.items()
            if name not in {"", *self.skipped}
        }
        self.fields = list(self._fields.values())
        self._check_header()

    def __iter__(self) -> Iterator[Row]:
        width = len(self._names)
        for line, cells in self._records(self._delimiter, start=self._header_line):
            if line == self._header_line or not any(cells) or cells == self._names:
                continue
            self._check_row(line, cells)
            cells += [""] * (width - len(cells))
            external_id = "" if self._external_id is None else cells[self._external_id]
            if len(external_id) > columns.MAX_NAME:
                raise LineError(line, f"an external id takes up to {columns.MAX_NAME} characters")
            fields = {name: cells[at] or None for at, name in self._fields.items()}
            sha256 = "" if self._sha256 is None else cells[self._sha256]
            yield Row(line, cells[self._key], external_id, sha256, fields)

    def _find_header(self, wanted: tuple[str, ...], key: str | None) -> tuple[int, str, list[str]]:
        """The delimiter is the one that sets the key column's name apart."""
        found = []
        for delimiter in _DELIMITERS:
            with closing(self._records(delimiter, strict=False)) as records, suppress(LineError):
                for line, cells in islice(records, _ROWS_ABOVE_HEADER):
                    if sum(map(bool, cells)) > 1 and any(_plain(cell) in wanted for cell in cells):
                        found.append((line, delimiter, cells))
                        break
        if found:
            return min(found, key=lambda header: (header[0], -len(header[2])))
        if key:
            raise InvalidInputError(f"No header has a column {key!r} and another beside it.")
        raise InvalidInputError(
            "No column says which picture a row is about. The file needs a header with path, "
            "file name or external_id and at least one more column; or name the key column."
        )

    def _records(
        self, delimiter: str, *, start: int = 1, strict: bool = True
    ) -> Generator[tuple[int, list[str]]]:
        """Each with the line on which it starts."""
        with lines_of(self._file, self._encoding, _ADVICE) as lines:
            rest = islice(lines, start - 1, None)
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=strict)
            line = start
            try:
                for cells in reader:
                    yield line, [columns.from_cell(cell) for cell in cells]
                    line = start + reader.line_num
            except csv.Error as error:
                cause = f"a quoted cell does not end where it should ({error})"
                raise LineError(line, cause) from None

    def _check_header(self) -> None:
        line = self._header_line
        for name, count in Counter([self.key, *self.fields]).items():
            if count > 1:
                raise LineError(line, f"{count} columns are named {name!r}; rename all but one")
        if len(self.fields) > columns.MAX_FIELDS:
            raise LineError(line, f"there are more than {columns.MAX_FIELDS} columns of fields")
        for name in self.fields:
            try:
                columns.checked_name(name)
            except InvalidInputError as error:
                raise LineError(line, str(error)) from None

    def _check_row(self, line: int, cells: list[str]) -> None:
        for at, cell in enumerate(cells):
            if len(cell) > columns.MAX_VALUE:
                raise LineError(line, f"a cell has more than {columns.MAX_VALUE:,} characters")
            # Row numbers, as data frames save them, come first and have no name.
            if cell and at and not any(self._names[at : at + 1]):
                raise LineError(
                    line,
                    f"{cell[:50]!r} is in column {at + 1}, which has no name. Name it, or put "
                    f"quotes around a cell that contains {self._delimiter!r}",
                )


def _plain(name: str) -> str:
    """File Name, file_name and filename are one name."""
    return re.sub(r"[\s_#-]", "", columns.tidy(name).casefold())
