"""The columns of a catalogue sheet, and what fields and cells may hold."""

import re
import unicodedata

from lookalike.errors import InvalidInputError

PATH, EXTERNAL_ID = "path", "external_id"
# Named so that no catalogue's own "id", "width" or "caption" is taken for one of them.
SHA256 = "picture.sha256"
FACTS = (
    "picture.id", "picture.width", "picture.height", "picture.taken_at", "picture.caption", SHA256,
)  # fmt: skip

MAX_FIELDS = 200
MAX_NAME = 200
# What a spreadsheet's cell holds.
MAX_VALUE = 32_767

# Apostrophes in front count too, so that adding one can always be undone.
_FORMULA = re.compile(r"'*(?![-+]\d+([.,]\d+)?\Z)(\s*[-+=@\uff0b\uff0d\uff1d\uff20]|[\t\r\n])")


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    text = tidy(cell)
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def tidy(text: str) -> str:
    """One spelling for what looks the same, since filters compare whole values."""
    plain = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", plain.strip())


def checked_name(name: str) -> str:
    if name in {PATH, EXTERNAL_ID, *FACTS}:
        raise InvalidInputError(f"{name!r} is built in, so no field can have that name")
    # A filter is written name=value.
    if "=" in name or not 0 < len(name) <= MAX_NAME:
        raise InvalidInputError(
            f"a field's name takes 1 to {MAX_NAME} characters and no '=', unlike {name[:50]!r}"
        )
    return name
