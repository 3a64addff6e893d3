"""Importing catalogue fields from a sheet."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import batched
from typing import BinaryIO, Literal

from lookalike import store
from lookalike.store.catalogue import Changes
from lookalike.workflows.installation import Installation
from lookalike.workflows.transfer.columns import as_cell, from_cell
from lookalike.workflows.transfer.matching import MOST_MATCHES, Place, Places
from lookalike.workflows.transfer.sheet import Row, Sheet

type Cause = Literal["unmatched", "ambiguous", "conflicting"]

# Rows to a transaction, so that a long sheet never keeps a mark waiting.
_BATCH = 1000
_MOST_LISTED = 10_000


@dataclass(frozen=True)
class RowProblem:
    line: int
    key: str
    cause: Cause
    detail: str


@dataclass(frozen=True)
class FieldsReport:
    key_column: str
    fields: list[str]
    skipped_columns: list[str]
    rows: int
    matched: int
    unmatched: int
    ambiguous: int
    conflicting: int
    problems: list[RowProblem]


def import_fields(
    installation: Installation, file: BinaryIO, *, encoding: str, key: str | None, dry_run: bool
) -> FieldsReport:
    """Sets the sheet's columns on the places that its rows name, and leaves other fields alone."""
    with installation.database.read() as connection:
        known = store.catalogue.field_names(connection)
    sheet = Sheet(file, encoding, key, known)
    # A whole reading first, so that a fault anywhere in the file changes nothing.
    rows = sum(1 for _ in sheet)
    with installation.database.read() as connection:
        matcher = _Matcher(sheet, Places(store.catalogue.every_place(connection)))
    problems: list[RowProblem] = []
    causes: Counter[Cause] = Counter()
    for batch in batched(sheet, _BATCH, strict=False):
        plan = _Plan()
        with installation.database.read() as connection:
            picture_ids = store.transfer.ids_of(connection, {row.sha256 for row in batch})
        for row in batch:
            if problem := matcher.add(row, picture_ids.get(row.sha256), plan):
                causes[problem.cause] += 1
                if len(problems) < _MOST_LISTED:
                    problems.append(problem)
        if not dry_run:
            _apply(installation, plan)
    counts = causes["unmatched"], causes["ambiguous"], causes["conflicting"]
    matched = rows - causes.total()
    return FieldsReport(sheet.key, sheet.fields, sheet.skipped, rows, matched, *counts, problems)


@dataclass
class _Plan:
    fields: dict[int, Changes] = field(default_factory=dict)
    """By place id."""
    new_ids: dict[str, int] = field(default_factory=dict)
    picture_ids: set[int] = field(default_factory=set)


class _Matcher:
    def __init__(self, sheet: Sheet, places: Places) -> None:
        self._sheet, self._places = sheet, places
        self._line_of: dict[int, int] = {}

    def add(self, row: Row, picture_id: int | None, plan: _Plan) -> RowProblem | None:
        holder = self._places.by_external_id.get(row.external_id)
        found = self._candidates(row, holder)
        # Two added folders can have the same path, so an exported sheet also says what it means.
        if picture_id and len(found) != 1 and not self._sheet.by_external_id:
            own = self._places.of_picture(picture_id)
            found = [place for place in own if place in found] or own or found
        if trouble := self._trouble(row, found, holder):
            return RowProblem(row.line, row.key, *trouble)
        if row.external_id and not holder:
            self._places.by_external_id[row.external_id] = found[0]
            plan.new_ids[row.external_id] = found[0].id
        for place in found:
            self._line_of[place.id] = row.line
            plan.fields[place.id] = row.fields
            plan.picture_ids.add(place.picture_id)
        return None

    def _candidates(self, row: Row, holder: Place | None) -> list[Place]:
        if holder and (self._sheet.by_external_id or holder.path == row.key):
            return [holder]
        if self._sheet.by_external_id or not row.key:
            return []
        return self._places.named(row.key, is_path=self._sheet.has_paths)

    def _trouble(
        self, row: Row, found: list[Place], holder: Place | None
    ) -> tuple[Cause, str] | None:
        if not found:
            return "unmatched", "No picture matches." if row.key else "The key cell is empty."
        if len({place.picture_id for place in found}) > 1 or len(found) > MOST_MATCHES:
            paths = [place.whole_path for place in found[:3]]
            more = " and more" if len(found) > len(paths) else ""
            return "ambiguous", f"Several pictures match: {', '.join(paths)}{more}."
        for place in found:
            if line := self._line_of.get(place.id):
                return "conflicting", f"Line {line} is about the same file."
        if holder and holder not in found:
            return "conflicting", f"The id {row.external_id!r} belongs to {holder.path}."
        return None


def _apply(installation: Installation, plan: _Plan) -> None:
    with installation.database.write() as connection:
        # An upload can be deleted while the sheet is being matched.
        current = store.places.of_pictures(connection, plan.picture_ids)
        alive = {place.id for places in current.values() for place in places}
        new_ids = {key: place_id for key, place_id in plan.new_ids.items() if place_id in alive}
        # Files that have vanished, or whose picture was deleted, give up their ids.
        holders = store.catalogue.holders(connection, new_ids)
        updates = [{"place_id": place.id, "external_id": None} for place in holders]
        updates += [{"place_id": new_ids[key], "external_id": key} for key in new_ids]
        if updates:
            store.places.set_values(connection, updates)
            given = set(new_ids.values())
            renamed = [key for key in current if any(p.id in given for p in current[key])]
            store.pictures.set_values(connection, renamed)
        present = store.fields.of_places(connection, plan.fields.keys() & alive)
        changes = {key: _differing(plan.fields[key], present[key]) for key in present}
        store.catalogue.change_fields(connection, changes)


def _differing(cells: Changes, present: Mapping[str, str]) -> Changes:
    """Cells are tidied as they are read, which is no reason to rewrite what the API has set."""
    kept = {name: from_cell(as_cell(value)) or None for name, value in present.items()}
    return {name: cell for name, cell in cells.items() if cell != kept.get(name)}
