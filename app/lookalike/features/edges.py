"""Canny edges with their direction and strength."""

from dataclasses import dataclass

import numpy as np
lazy import cv2

from lookalike.arrays import Indices
from lookalike.features.descriptor import Gray, Values

_SMOOTHING = 0.7
_THRESHOLDS = (60, 150)


@dataclass(frozen=True)
class Edges:
    """One entry for each pixel on an edge."""

    rows: Indices
    columns: Indices
    turns: Values
    """Where it gets brighter, in whole turns: 0 is to the right and 0.25 is downwards."""
    strengths: Values

    def direction_bins(self, count: int, *, signed: bool = True) -> Indices:
        """Bins are centred on the axes, so that noise cannot split a level edge between two."""
        position = self.turns * count * (1 if signed else 2)
        return np.floor(position + 0.5).astype(np.int64) % count


def find_edges(gray: Gray) -> Edges:
    across, down = cv2.spatialGradient(cv2.GaussianBlur(gray, (0, 0), _SMOOTHING))
    on_edge = np.flatnonzero(cv2.Canny(across, down, *_THRESHOLDS, L2gradient=True) > 0)
    x, y = (gradient.take(on_edge).astype(np.float32) for gradient in (across, down))
    rows, columns = np.divmod(on_edge, gray.shape[1])
    return Edges(rows, columns, np.arctan2(y, x) / (2 * np.pi), np.hypot(x, y))
