"""Original files as a ZIP archive."""

import ntpath
import posixpath
import re
import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import BinaryIO
from zipfile import ZipInfo

from lookalike.errors import UnavailableError
from lookalike.workflows.browsing import summaries
from lookalike.workflows.installation import Installation
from lookalike.workflows.originals import locate
from lookalike.workflows.transfer.archive import Member, zipped
from lookalike.workflows.transfer.listing import as_csv

NOT_INCLUDED = "not-included.csv"
_CHUNK = 2**20
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"\\|?*\u202a-\u202e\u2066-\u2069]|[. ]\Z')
# File systems allow 255, and a name may yet need a number.
_LONGEST_STEM_BYTES = 200


def archive(installation: Installation, picture_ids: Sequence[int]) -> Iterator[bytes]:
    """Each under its path. Those that cannot be read are listed in a last member."""
    with installation.database.read() as connection:
        present = summaries(connection, set(picture_ids))
    paths = {key: present[key].path if key in present else None for key in picture_ids}
    return zipped(_members(installation, paths))


def _members(installation: Installation, paths: dict[int, str | None]) -> Iterator[Member]:
    names = _Names()
    missed: list[tuple[int, str | None, str]] = []

    def chunks(file: BinaryIO, key: int) -> Iterator[bytes]:
        try:
            while chunk := file.read(_CHUNK):
                yield chunk
        except OSError as error:
            missed.append((key, paths[key], f"Only a part could be read: {error.strerror}."))

    for key, shown in paths.items():
        if shown is None:
            missed.append((key, None, "The picture is not in the collection."))
            continue
        try:
            path, shown = locate(installation, key)
            with path.open("rb") as file:
                info = ZipInfo.from_file(path, names.claim(shown), strict_timestamps=False)
                yield Member(info, chunks(file, key))
        except UnavailableError as error:
            missed.append((key, shown, str(error)))
        except OSError as error:
            missed.append((key, shown, f"The file cannot be read: {error.strerror}."))
    if missed:
        info = ZipInfo(NOT_INCLUDED, time.localtime()[:6])
        yield Member(info, as_csv(["picture.id", "path", "reason"], [missed]))


class _Names:
    """Paths that unpack inside the target folder on any system, and never onto each other."""

    def __init__(self) -> None:
        self._is_folder = {NOT_INCLUDED: False}
        self._last_number: dict[tuple[str, bool], int] = {}

    def claim(self, path: str) -> str:
        *folders, file = path.split("/")
        parent = ""
        for folder in folders:
            parent = f"{self._free(parent, folder, is_folder=True)}/"
        return self._free(parent, file, is_folder=False)

    def _free(self, parent: str, name: str, *, is_folder: bool) -> str:
        name = _UNSAFE.sub("_", name) or "_"
        stem, suffix = posixpath.splitext(f"_{name}" if ntpath.isreserved(name) else name)
        stem = parent + stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        suffix = suffix[:10].rstrip()
        wish = f"{stem}{suffix}".casefold(), is_folder
        for number in count(self._last_number.get(wish, 1)):
            path = f"{stem} ({number}){suffix}" if number > 1 else f"{stem}{suffix}"
            taken_by_folder = self._is_folder.get(path.casefold())
            if taken_by_folder is None or (taken_by_folder and is_folder):
                break
        self._is_folder[path.casefold()], self._last_number[wish] = is_folder, number
        return path
