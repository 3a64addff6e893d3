"""Reading an imported file line by line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from lookalike.errors import InvalidInputError, TooLargeError

UTF_8 = "utf-8"
_LONGEST_LINE = 2**24


class LineError(InvalidInputError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Line {line}: {cause}. Nothing was imported.")


@contextmanager
def lines_of(file: BinaryIO, encoding: str, advice: str) -> Iterator[Iterator[str]]:
    """From the start, with their endings. `advice` says what to do if they are in another code."""
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise InvalidInputError(f"There is no text encoding {encoding!r}.") from None
    try:
        yield _lines(text)
    except UnicodeError:
        raise InvalidInputError(f"The file is not {encoding} text. {advice}") from None
    finally:
        text.detach()


def _lines(text: io.TextIOBase) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        if "\0" in line:
            raise UnicodeError
        if len(line) == _LONGEST_LINE:
            raise TooLargeError(f"A line is longer than {_LONGEST_LINE:,} characters.")
        yield line.removeprefix("\N{BYTE ORDER MARK}")
