import json
import subprocess
import sys

import pytest

from tests.support.pictures import write_collection
from tests.support.server import environment, run


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    home = tmp_path_factory.mktemp("commands")
    folder = write_collection(home / "photos")
    (folder / "\x1b[31m[red]\n.jpg").touch()
    return folder, home / "data", run("ingest", folder, data_dir=home / "data", features=None)


def modules_loaded_by(*arguments, **settings):
    program = (
        "import atexit, sys; from lookalike.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, env=environment(**settings), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split()), done.stdout


def test_help_loads_no_numeric_library():
    modules, output = modules_loaded_by("--help")
    assert "ingest" in output
    assert not modules & {"numpy", "scipy", "sklearn", "cv2", "openvino", "faiss", "PIL"}


def test_ingest_lists_unusable_files_harmlessly_and_succeeds(ingested):
    folder, _, done = ingested
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        rf"Cannot use {folder}/\x1b[31m[red]\n.jpg: The file is empty.",
        "The collection holds 12 pictures. 1 file could not be used.",
    ]


def test_a_search_by_an_indexed_picture_loads_no_model_and_prints_what_rest_does(
    ingested, start_service
):
    folder, data_dir, _ = ingested
    arguments = "search", folder / "rising/1.jpg", "--limit=3", "--json"
    modules, output = modules_loaded_by(*arguments, data_dir=data_dir, features=None)
    assert not modules & {"openvino", "huggingface_hub", "sklearn", "fastapi", "faiss"}
    printed = json.loads(output)
    service = start_service(data_dir=data_dir, features="classic,dinov2")
    assert service.get("status")["features"] == ["classic", "dinov2"]
    upload_id = printed.pop("upload_id")
    assert printed == service.post("search", upload_id=upload_id, limit=3)
    assert printed["results"][0]["path"] == "rising/1.jpg"


def test_ingest_keeps_the_features_of_a_collection_unless_told_otherwise(indexed, folder):
    run("ingest", folder, data_dir=indexed.installation.settings.data_dir, features=None)
    assert indexed.get("status").items() >= {"features": ["classic"], "pending": 0}.items()


def test_train_needs_no_server(indexed):
    indexed.simulate_sessions(12)
    done = run("train", "--learner=lrml", data_dir=indexed.installation.settings.data_dir)
    assert done.stdout.startswith("Version 2 (lrml): active.")
    assert indexed.post("search", image_id=1)["metric"] == 2


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["ingest", "no such folder"], {}, "No such file"),
        (["search", "no such.jpg"], {}, "No such file"),
        (["search", "--text=a harbour"], {}, "siglip2"),
        (["backup", "unused"], {"data_dir": "no such folder"}, "no collection"),
        (["train"], {"features": "clasic"}, "LOOKALIKE_FEATURES"),
    ],
)
def test_a_mistake_gets_one_clear_line(service, arguments, settings, words):
    done = run(*arguments, **{"data_dir": service.installation.files.root} | settings)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert words in line
