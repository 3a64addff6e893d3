"""Writing a ZIP archive as a stream."""

import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class Member(NamedTuple):
    info: ZipInfo
    """Its `file_size` must be about right, since it decides whether sizes need 64 bits."""
    chunks: Iterable[bytes]
    level: int = 0
    """Even what does not shrink is deflated, because some unpackers cannot stream it otherwise."""


class _Pipe(io.BytesIO):
    """Since it cannot seek, ZipFile writes each size after the data instead of going back."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(self.truncate(0))
        return data


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for info, chunks, level in members:
            info.compress_type, info.compress_level = ZIP_DEFLATED, level
            info.external_attr = 0o100644 << 16
            with archive.open(info, "w") as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
