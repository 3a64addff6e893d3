import hashlib

import numpy as np
import pytest
from typer.testing import CliRunner

from lookalike.cli import app
from lookalike.errors import NotFoundError
from tests.support.pictures import jpeg


@pytest.fixture
def lookalike(indexed, tmp_path, monkeypatch):
    """Gives what a command printed."""
    monkeypatch.setenv("LOOKALIKE_DATA_DIR", str(indexed.installation.files.root))
    monkeypatch.chdir(tmp_path)
    return lambda command: CliRunner().invoke(app, command, catch_exceptions=False).stdout


def test_fields_go_in_and_out(lookalike, tmp_path):
    (tmp_path / "in.csv").write_text("scan;title\nacross/0.jpg;Café\nlost.jpg;x\n", "cp1252")
    assert lookalike("import fields in.csv --encoding cp1252 --key scan").splitlines() == [
        "Line 3, lost.jpg: No picture matches.",
        "Imported 1 of 2 rows by scan.",
        "Fields: title.",
    ]
    lookalike("export fields out.csv")
    digest = hashlib.sha256(jpeg(0)).hexdigest()
    assert f'"across/0.jpg",,1,96,64,,,"{digest}","Café"' in (tmp_path / "out.csv").read_text()


def test_feedback_goes_out_and_in(lookalike, indexed, tmp_path):
    indexed.simulate_sessions(2)
    lookalike("export feedback log.jsonl")
    assert lookalike("export feedback -") == (tmp_path / "log.jsonl").read_text()
    assert "0 sessions added, 0 updated, 2 unchanged" in lookalike("import feedback log.jsonl")


def test_a_failed_export_leaves_the_earlier_file(lookalike, tmp_path):
    lookalike("export vectors out.npz")
    with pytest.raises(NotFoundError):
        lookalike("export metric out.npz --metric 9")
    with np.load(tmp_path / "out.npz") as arrays:
        assert arrays["classic"].shape == (12, 36)
    assert not list(tmp_path.glob(".*"))
