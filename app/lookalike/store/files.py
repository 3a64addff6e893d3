"""The files under the data directory."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DATABASE_NAME = "lookalike.db"
_ABANDONED_AFTER_SECONDS = 24 * 3600


def preview_path(previews: Path, digest: str) -> Path:
    return previews / digest[:2] / f"{digest}.jpg"


def is_data_directory(path: str) -> bool:
    """A backup is one too."""
    return all(os.access(f"{path}/{name}", os.F_OK) for name in (DATABASE_NAME, "previews"))


class DataDirectory:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.database = root / DATABASE_NAME
        self.previews = root / "previews"
        self.uploads = root / "uploads"
        self.snapshots = root / "index"
        self._incoming = root / "incoming"
        for directory in (root, self.previews, self.uploads, self._incoming):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)

    def preview(self, digest: str) -> Path:
        return preview_path(self.previews, digest)

    def write_preview(self, digest: str, jpeg: bytes) -> None:
        # Not synced: readers check a preview against its digest, and can make it again.
        path = self.preview(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)

    @contextmanager
    def receive(self, source: BinaryIO) -> Iterator[Path]:
        """A scratch copy of a stream, for another process to read."""
        path = self._incoming / secrets.token_hex(16)
        try:
            with path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            yield path
        finally:
            path.unlink(missing_ok=True)

    def keep_upload(self, received: Path, name: str) -> None:
        """Move a received file to the uploads, durably: it may be the only copy anywhere."""
        with received.open("r+b") as file:
            os.fsync(file.fileno())
        received.replace(self.uploads / name)
        if os.name == "posix":
            descriptor = os.open(self.uploads, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def drop_abandoned(self) -> None:
        """Remove scratch copies that a killed process left."""
        for path in self._incoming.iterdir():
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                    path.unlink()

    def admin_key(self, new_key: str) -> str:
        """The generated admin key, kept so that each start can print the sign-in link."""
        path = self.root / "admin.key"
        path.touch(mode=0o600)
        if not (key := path.read_text().strip()):
            path.write_text(key := new_key)
        return key
