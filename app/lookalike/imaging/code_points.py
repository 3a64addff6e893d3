"""Wide gamut and HDR in HEIF and AVIF, which name a colour space by numbers (ITU-T H.273)."""

import re
from dataclasses import dataclass
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

_BT2020, _DISPLAY_P3 = 9, 12
_PQ, _HLG = 16, 18
_TO_SRGB = {
    _BT2020: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    _DISPLAY_P3: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],
}
_PAPER_WHITE_NITS = 203
_KNEE = 0.5  # Light above this share of paper white is compressed, not clipped.
_HEADER_BYTES = 4096


@dataclass(frozen=True)
class CodePoints:
    primaries: int
    transfer: int

    @classmethod
    def of(cls, image: ImageFile.ImageFile, file: BinaryIO) -> Self | None:
        """None unless the picture names a space that needs converting."""
        primaries = transfer = 0
        if named := image.info.get("nclx_profile"):
            primaries, transfer = named["color_primaries"], named["transfer_characteristics"]
        elif image.format == "AVIF":
            # Pillow does not pass them on. Encoders describe the primary picture first.
            file.seek(0)
            if box := re.search(rb"colrnclx\0(.)\0(.)", file.read(_HEADER_BYTES), re.DOTALL):
                primaries, transfer = box[1][0], box[2][0]
        unusual = primaries in _TO_SRGB or transfer in {_PQ, _HLG}
        return cls(primaries, transfer) if unusual else None

    def to_srgb(self, image: Image.Image) -> Image.Image:
        light = self._light_by_level().astype(np.float32)[np.asarray(image.convert("RGB"))]
        matrix = np.array(_TO_SRGB.get(self.primaries, np.eye(3)), dtype=np.float32)
        light = np.maximum(light @ matrix.T, 0)
        if self.transfer in {_PQ, _HLG}:
            excess = np.maximum(light - _KNEE, 0)
            light -= excess * excess / (excess + 1 - _KNEE)
        signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        return Image.fromarray((255 * np.minimum(signal, 1)).round().astype(np.uint8))

    def _light_by_level(self) -> NDArray[np.float64]:
        """Linear light, with paper white at 1."""
        signal = np.linspace(0, 1, 256)
        if self.transfer == _PQ:
            root = signal ** (1 / 78.84375)
            ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
            return 10_000 * ratio ** (16384 / 2610) / _PAPER_WHITE_NITS
        if self.transfer == _HLG:
            bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
            return 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2 / _PAPER_WHITE_NITS
        return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
