"""Listing the files under a folder, without reading any."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from lookalike.store.files import is_data_directory

# What operating systems and storage appliances keep beside people's files.
_HOUSEKEEPING = frozenset(
    {
        "#recycle", "#snapshot", "$recycle.bin", "@eadir", "@recently-snapshot", "@recycle",
        "__macosx", "lost+found", "recycled", "recycler", "system volume information",
    }
)  # fmt: skip


@dataclass
class Listing:
    """Paths are relative to the root, with forward slashes."""

    files: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Size, and modification time in nanoseconds, only for telling a change."""
    problems: dict[str, str] = field(default_factory=dict)
    outside: set[str] = field(default_factory=set)
    """Those of the problems that are links to where they may not lead."""


class _OutsideError(OSError):
    pass


def list_folder(root: Path, skip: Sequence[Path], may_follow: Callable[[Path], bool]) -> Listing:
    """Raises OSError only if the root itself cannot be listed.

    `may_follow` is given the real path that a link leads to.
    """
    listing = Listing()
    skipped = {str(path) for path in skip}
    # With the real paths that led to each, by which a loop is told.
    directories: list[tuple[Path, str, tuple[Path, ...]]] = [(root.resolve(), "", ())]
    while directories:
        directory, prefix, above = directories.pop()
        trail = (*above, directory)
        try:
            with os.scandir(directory) as scan:
                entries = [entry for entry in scan if not _is_housekeeping(entry.name)]
        except OSError as error:
            if not prefix:
                raise
            listing.problems[prefix[:-1]] = f"The folder cannot be read: {error.strerror}."
            continue
        for entry in entries:
            name, real = prefix + entry.name, entry.path
            try:
                if entry.is_symlink():
                    real = str(_follow(Path(real), trail, may_follow))
                stat = entry.stat()
            except OSError as error:
                kind = "link cannot be followed" if entry.is_symlink() else "file cannot be read"
                listing.problems[name] = f"The {kind}: {error.strerror}."
                if isinstance(error, _OutsideError):
                    listing.outside.add(name)
                continue
            if S_ISREG(stat.st_mode):
                # Wrapped to fit a column: Windows dates an undated file to 1601.
                listing.files[name] = (stat.st_size, stat.st_mtime_ns % 2**63)
            elif S_ISDIR(stat.st_mode) and real not in skipped and not is_data_directory(real):
                directories.append((Path(real), name + "/", trail))
    return listing


def _is_housekeeping(name: str) -> bool:
    return name[0] == "." or name.lower() in _HOUSEKEEPING


def _follow(link: Path, trail: Sequence[Path], may_follow: Callable[[Path], bool]) -> Path:
    target = link.resolve(strict=True)
    if any(directory.is_relative_to(target) for directory in trail):
        raise OSError(0, "it leads back to a folder above it")
    if not may_follow(target):
        raise _OutsideError(0, "it leads outside the added folders, so add its target's folder too")
    return target
