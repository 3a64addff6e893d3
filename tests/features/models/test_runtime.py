"""What running the models does and needs, seen in a new process."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

PROGRAM = """
import json, sys

attempts = []
def refuse(event, _):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.sendto", "subprocess.Popen"}:
        attempts.append(event)
        raise OSError("refused")
sys.addaudithook(refuse)

import numpy as np
from lookalike.features import FEATURES
from lookalike.features.feature import ModelSource

previews = list(np.load(sys.argv[1]).values())
vectors = [FEATURES[name].load(ModelSource())(previews).tolist() for name in sys.argv[2:]]

from lookalike.features.models import processor
floats = processor.best_arithmetic(processor.openvino.Core()).floats
print(json.dumps(dict(vectors=vectors, floats=floats, attempts=attempts, modules=[*sys.modules])))
"""


@pytest.fixture(scope="module")
def run(previews, tmp_path_factory):
    np.savez(file := tmp_path_factory.mktemp("previews") / "previews.npz", *previews)

    def run_models(*names, **variables):
        # Libraries keep their telemetry quiet when they see these.
        kept = {k: v for k, v in os.environ.items() if k != "CI" and "TELEMETRY" not in k}
        command = [sys.executable, "-c", PROGRAM, file, *names]
        return json.loads(subprocess.check_output(command, env=kept | variables))

    return run_models


@pytest.fixture(scope="module")
def both_models(run, dinov2, siglip2):
    return run("dinov2", "siglip2")


def test_running_opens_no_connection(both_models):
    assert both_models["attempts"] == []
    assert "openvino_telemetry" not in both_models["modules"]


def test_pictures_do_not_load_the_text_side(both_models):
    assert "openvino" in both_models["modules"]
    assert "tokenizers" not in both_models["modules"]


@pytest.mark.parametrize("instructions", ["SSE41", "AVX2", "AVX512_CORE_VNNI"])
def test_processors_without_bf16_agree(run, dinov2, previews, tmp_path, instructions):
    result = run(
        "dinov2",
        OV_CPU_MAX_ISA=instructions,
        ONEDNN_MAX_CPU_ISA=instructions,
        XDG_CACHE_HOME=str(tmp_path),
        HF_HUB_CACHE=HF_HUB_CACHE,
    )
    assert result["floats"] == "f32"
    assert np.vecdot(result["vectors"], dinov2(previews)).min() > 0.99
