"""Pretrained transformers, rebuilt from their publishers' weights and run by OpenVINO."""

import os
import sys

# These run before any module here can import the libraries concerned. Importing OpenVINO imports
# its model converter, which writes a client id and reports home; it carries on without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
