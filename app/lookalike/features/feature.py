"""What every descriptor and model provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lookalike.arrays import Pixels, Vectors

type Extractor = Callable[[Sequence[Pixels]], Vectors]
"""Previews in, one finite row each out. Safe to call from several threads at once."""

type TextEncoder = Callable[[str], Vectors]
"""Words in, one row in the same space as the feature's pictures out."""


@dataclass(frozen=True)
class ModelSource:
    """Where weights come from. Descriptors need none, and ignore it."""

    folder: Path | None = None
    """Holds local copies, each in a subfolder named as its model is, such as `dinov2-small`."""
    on_download: Callable[[int, int], None] | None = None
    """Told the bytes received and the bytes expected."""


@dataclass(frozen=True)
class Feature:
    name: str
    version: int
    """Raise it whenever the same preview would give another vector."""
    dimensions: int
    summary: str
    load: Callable[[ModelSource], Extractor]
    """Raises UnavailableError, saying why and what to do, if weights cannot be had."""
    load_text: Callable[[ModelSource], TextEncoder] | None = None
    strength: int = 0
    """Untrained search uses the feature with the most."""
    parts: tuple[int, ...] = ()
    """The widths of the modalities that it joins, if there are several."""
