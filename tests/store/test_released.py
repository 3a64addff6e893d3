"""What any release stored must answer alike today. These archives are never rewritten."""

import json
import shutil
from pathlib import Path

import pytest

from lookalike.store.migrate import REVISION
from tests.support.pictures import jpeg

RELEASED = Path(__file__).with_name("released")


def assert_holds(answer, saved):
    """Later releases may add keys."""
    if isinstance(saved, dict):
        for key in saved:
            assert_holds(answer[key], saved[key])
    elif isinstance(saved, list):
        for pair in zip(answer, saved, strict=True):
            assert_holds(*pair)
    else:
        assert answer == (pytest.approx(saved, abs=1e-3) if isinstance(saved, float) else saved)


@pytest.mark.parametrize("revision", sorted({REVISION, *(p.stem for p in RELEASED.glob("*.zip"))}))
def test_a_released_data_folder_opens_whole(start_service, tmp_path, revision):
    shutil.unpack_archive(RELEASED / f"{revision}.zip", tmp_path / "data")
    service = start_service()
    for method, path, body, saved in json.loads((tmp_path / "data/answers.json").read_text()):
        assert_holds(service.call(method, path, json=body), saved)
    uploaded = service.ids()["hat.jpg"]
    assert service.send("GET", f"images/{uploaded}/original").content == jpeg(20)
    assert service.train(learner="lrml").items() >= {"status": "active", "sessions": 16}.items()
