"""The part of a search that runs in the pool: reading previews and comparing them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lookalike.duplicates.verification import copies_among
from lookalike.workflows.reading import digest_of


@dataclass(frozen=True)
class Check:
    picture_id: int
    previews: Mapping[int, tuple[Path, str]]
    """The path and digest of its own preview, and of each candidate's."""


@dataclass(frozen=True)
class Verdict:
    copies: list[int]
    unreadable: set[int]


def run(check: Check) -> Verdict:
    jpegs = {}
    for key, (path, digest) in check.previews.items():
        with suppress(OSError):
            if digest_of(jpeg := path.read_bytes()) == digest:
                jpegs[key] = jpeg
    unreadable = check.previews.keys() - jpegs.keys()
    own = jpegs.pop(check.picture_id, None)
    return Verdict(list(copies_among(own, jpegs)) if own else [], unreadable)
