import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from typer import Typer
from typer.testing import CliRunner

from lookalike.cli.evaluate import evaluate
from lookalike.errors import InvalidInputError, UnavailableError

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    # One cache for all tests, so that the shared folder is read once.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "evaluate-cache"))
    monkeypatch.setenv("LOOKALIKE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LOOKALIKE_FEATURES", "classic")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("labelled") / "[red]<i>pictures", np.random.default_rng(0)
    for name, colour in COLOURS.items():
        (root / name).mkdir(parents=True)
        for number in range(6):
            pixels = np.clip(rng.normal(colour, 20, (24, 24, 3)), 0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(root / name / f"{number}.png")
    return root


def run(*arguments):
    app = Typer()
    app.command()(evaluate)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_tables_cover_the_papers_three_logs_and_leave_the_installation_alone(folder, tmp_path):
    result = run(folder, "--learners", "rca")
    assert "[red]<i>pictures: 18 pictures in 3 categories" in result.stdout
    assert "simulated" in result.stdout
    assert re.findall(r"(\w+) log:", result.stdout) == ["Normal", "Small", "Noisy"]
    assert "Training and scoring" in result.stderr
    assert not (tmp_path / "data").exists()


def test_json_is_alone_on_stdout_and_repeats_for_a_seed(folder):
    arguments = (folder, "--learners=gmml", "--sessions=20", "--noise=0.3", "--json")
    both = json.loads(run(*arguments, "--seed=4", "--seeds=2").stdout)["results"]
    second = json.loads(run(*arguments, "--seed=5").stdout)["results"]
    assert [result["learner"] for result in both] == ["euclidean", "gmml"]
    assert both[1]["log"] == {"name": "custom", "sessions": 20, "noise": 0.3}
    assert [run["seed"] for run in both[1]["runs"]] == [4, 5]
    assert both[1]["runs"][1]["precision"] == second[1]["precision"]


def test_a_rejected_run_is_marked_with_its_reason(folder):
    output = run(folder, "--learners=auto", "--sessions=0").stdout
    assert "+0.0%*" in output
    assert "auto on 0 sessions was rejected in 1 of 1 runs" in output


@pytest.mark.parametrize("protocol", ["lrml", "emgmml"])
def test_a_learner_that_cannot_run_costs_no_other_its_result(folder, protocol, monkeypatch):
    monkeypatch.setitem(sys.modules, "scs", None)
    output = run(folder, "--learners=lrml-sdp,rca", "--protocol", protocol).stdout
    assert "sdp extra" in output
    assert re.search(r"rca +\d", output)


def test_files_left_out_are_listed_and_a_second_run_reads_no_picture(folder, tmp_path):
    folder = folder.copy(tmp_path / "untidy")
    header = (folder / "red" / "0.png").read_bytes()[:40]
    (folder / "red" / os.fsdecode(b"broken\xff.png")).write_bytes(header)
    (folder / "red" / "0.png").rename(folder / "loose.png")
    (folder / "blue" / "page.jpg").write_text("<html>")
    (folder / "blue" / "notes.txt").write_text("No mistake, so not listed.")
    (folder / "blue" / "link.jpg").symlink_to("gone.jpg")
    (folder / "blue" / "1.png").rename(folder / "blue" / "no suffix")
    first, second = (run(folder, "--learners=", "--sessions=0", "--json") for _ in range(2))
    found = json.loads(first.stdout)
    assert found["pictures"] == 17
    assert found["skipped"].keys() == {
        "loose.png",
        "blue/page.jpg",
        "blue/link.jpg",
        "red/broken\ufffd.png",
    }
    assert second.stdout == first.stdout
    assert "Reading pictures" in first.stderr
    assert "Reading pictures" not in second.stderr


@pytest.mark.parametrize(("protocol", "plots"), [("lrml", 3), ("emgmml", 2)])
def test_the_report_stands_alone_and_keeps_names_as_text(folder, tmp_path, protocol, plots):
    run(folder, "--learners=rca", "--protocol", protocol, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r'src="([^;]*)', page) == ["data:image/svg+xml"] * plots
    assert "<h1>[red]&lt;i&gt;pictures</h1>" in page


def test_a_report_without_its_extra_fails_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(UnavailableError, match="report extra"):
        run(tmp_path, "--report", tmp_path / "report.html")


@pytest.mark.parametrize(
    ("below", "options", "message"),
    [
        ("absent", [], "is not a folder"),
        ("red", [], "subfolder of usable pictures for each category"),
        ("", ["--learners=lrml,magic"], "no learner 'magic'"),
        ("", ["--features=smell"], "no feature 'smell'"),
        ("", ["--noise=17"], "from 0 to 1"),
        ("", ["--protocol=emgmml", "--sessions=5"], "learns from labels"),
        ("", ["--report=absent/report.html"], "Cannot write"),
    ],
)
def test_bad_input_gets_a_clear_error(folder, below, options, message):
    with pytest.raises(InvalidInputError, match=message):
        run(folder / below, *options)


def test_importing_the_command_loads_no_numeric_library():
    code = "import sys, lookalike.cli.evaluate; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
