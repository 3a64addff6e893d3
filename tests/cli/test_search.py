import os

from typer.testing import CliRunner

from lookalike.cli import app
from tests.support.pictures import jpeg


def search(data_dir, picture):
    return CliRunner().invoke(app, ["search", picture], env={"LOOKALIKE_DATA_DIR": str(data_dir)})


def test_the_picture_may_come_through_a_pipe(indexed):
    reading, writing = os.pipe()
    with os.fdopen(reading):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(jpeg(0))
        done = search(indexed.installation.files.root, f"/dev/fd/{reading}")
    assert done.stdout.startswith("0.0000\t1\tacross/0.jpg\n")
