"""Finding the places that a catalogue means by a path or a file name."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from lookalike.store.database import Record
from lookalike.store.places import as_text

# Past this many, a name is too common to be worth a closer look.
MOST_MATCHES = 100
_ABSOLUTE = re.compile(r"/|~/|[a-z]+:/", re.IGNORECASE)


class Place(NamedTuple):
    id: int
    picture_id: int
    path: str
    external_id: str | None
    root: str

    @property
    def whole_path(self) -> str:
        return posixpath.join(self.root, self.path)


class Places:
    """Blind to the direction of slashes, and to case unless that tells two files apart."""

    def __init__(self, rows: Iterable[Record]) -> None:
        root = cache(lambda raw: as_text(raw or b""))
        self._all = [Place._make((*row[:-1], root(row[-1]))) for row in rows]
        self.by_external_id = {each.external_id: each for each in self._all if each.external_id}

    def named(self, name: str, *, is_path: bool) -> list[Place]:
        """With `is_path`, a name without a folder means the top folder's file if there is one."""
        name = _plain(name)
        path = posixpath.normpath(name).strip("/")
        found = (
            ((is_path or "/" in name) and self._by_path.get(path.casefold()))
            or self._endings.find(path)
            or (_ABSOLUTE.match(name) and self._mounted_elsewhere(path))
            or self._bare_endings.find(path)
        )[: MOST_MATCHES + 1]
        if len(found) > MOST_MATCHES:
            return found
        return [each for each in found if _agree(_plain(each.path), path)] or found

    def _mounted_elsewhere(self, path: str) -> list[Place]:
        """Those whose path within their folder is the longest ending of this one."""
        parts = path.casefold().split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        found: list[Place] = next(filter(None, map(self._by_path.get, endings)), [])
        # Among several, the names of their added folders may decide.
        closest = next(filter(None, map(self._endings.find, endings)), []) if found[1:] else []
        return [place for place in closest if place in found] or found

    def of_picture(self, picture_id: int) -> list[Place]:
        return self._by_picture.get(picture_id, [])

    @cached_property
    def _by_picture(self) -> dict[int, list[Place]]:
        return _grouped(self._all, lambda place: place.picture_id)

    @cached_property
    def _by_path(self) -> dict[str, list[Place]]:
        return _grouped(self._all, lambda place: _plain(place.path).casefold())

    @cached_property
    def _endings(self) -> _Endings:
        return _Endings(self._all, lambda path: path)

    @cached_property
    def _bare_endings(self) -> _Endings:
        return _Endings(self._all, lambda path: posixpath.splitext(path)[0])


class _Endings:
    """Whole paths written backwards and sorted, so that those with one ending stand together."""

    def __init__(self, places: Sequence[Place], shorten: Callable[[str], str]) -> None:
        self._sorted = sorted(
            (_backwards(shorten(_plain(place.whole_path))), place) for place in places
        )

    def find(self, path: str) -> list[Place]:
        ending = _backwards(path)
        start = bisect_left(self._sorted, (ending,))
        # "0" is the character after the slash that closes every ending.
        end = bisect_left(self._sorted, (f"{ending[:-1]}0",))
        return [place for _, place in self._sorted[start : min(end, start + MOST_MATCHES + 1)]]


def _grouped[K](places: Iterable[Place], key: Callable[[Place], K]) -> dict[K, list[Place]]:
    groups: dict[K, list[Place]] = {}
    for place in places:
        groups.setdefault(key(place), []).append(place)
    return groups


def _plain(path: str) -> str:
    # Cells lose their no-break spaces, so paths must too.
    return path.replace("\\", "/").replace("\N{NO-BREAK SPACE}", " ")


def _backwards(path: str) -> str:
    return f"/{path}".casefold()[::-1]


def _agree(one: str, other: str) -> bool:
    """Whether two paths end alike, case and all."""
    return one.endswith(other) or other.endswith(one)
