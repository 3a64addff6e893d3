import os

from typer.testing import CliRunner

from lookalike.cli import app
from tests.support.pictures import jpeg


def search(data_dir, *arguments):
    settings = {"LOOKALIKE_DATA_DIR": str(data_dir)}
    return CliRunner().invoke(app, ["search", *map(str, arguments)], env=settings)


def test_the_picture_may_come_through_a_pipe(indexed):
    reading, writing = os.pipe()
    with os.fdopen(reading):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(jpeg(0))
        done = search(indexed.installation.files.root, f"/dev/fd/{reading}")
    assert done.stdout.startswith("0.0000\t1\tacross/0.jpg\n")


def test_a_folder_is_named_as_results_show_it_or_as_the_shell_does(indexed, folder, tmp_path):
    (tmp_path / "more/rising").mkdir(parents=True)
    (tmp_path / "more/rising/9.jpg").write_bytes(jpeg(9))
    indexed.add_folder(tmp_path / "more")

    def within(path):
        return search(indexed.installation.files.root, folder / "across/0.jpg", "--folder", path)

    found = [within(path).stdout.count("\n") for path in ("rising", folder / "rising", folder)]
    assert found == [4, 3, 12]
    assert "no pictures in risng" in str(within("risng").exception)
