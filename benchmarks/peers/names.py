"""What the peers share without importing one another's libraries."""

import sys
from pathlib import Path

REPOSITORIES = {"dinov2": "facebook/dinov2-small", "siglip2": "google/siglip2-base-patch16-224"}


def onnx_file(name: str) -> Path:
    return Path(sys.prefix, f"{name}.onnx")
