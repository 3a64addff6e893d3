"""Files that take each other's names, or are edited or turned where they lie."""

import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from lookalike.workflows import ingest
from tests.support.pictures import jpeg


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scans").mkdir()
    for number in range(1, 5):
        (tmp_path / f"scans/{number}.jpg").write_bytes(jpeg(number))
    return tmp_path / "scans"


@pytest.fixture
def catalogued(indexed, monkeypatch):
    """Each file is then read by itself, as far from the others as in a large folder."""
    monkeypatch.setattr(ingest, "_STEP", 1)
    rows = "".join(f"{n}.jpg,INV-{n},T{n}\n" for n in range(1, 5))
    indexed.upload(f"path,external_id,title\n{rows}".encode(), path="imports/fields")
    return indexed


def described(service):
    """For each file with a description, the number of the file that it was written for."""
    found = {}
    for key in service.ids().values():
        for place in service.get(f"images/{key}")["places"]:
            if place["external_id"] or place["fields"]:
                number = place["external_id"].removeprefix("INV-")
                assert place["fields"] == {"title": f"T{number}"}
                found[place["path"].removesuffix(".jpg")] = int(number)
    return found


def change(folder, steps):
    """`1>2` renames, `1+2` copies, and `>2` writes a new picture."""
    for seed, step in enumerate(steps.split(), 50):
        source, target = (folder / f"{name}.jpg" for name in step.replace("+", ">").split(">"))
        if step.startswith(">"):
            target.write_bytes(jpeg(seed))
        else:
            (shutil.copy if "+" in step else shutil.move)(source, target)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("4>5 3>4 2>3 1>2 >1", {"2": 1, "3": 2, "4": 3, "5": 4}),
        ("2>1 3>2 4>3", {"1": 2, "2": 3, "3": 4}),
        ("1>x 2>1 x>2 >3", {"1": 2, "2": 1, "3": 3, "4": 4}),
        ("2>1 >2", {"1": 2, "3": 3, "4": 4}),
    ],
    ids=["one inserted", "one dropped", "a swap and an edit", "a rename onto another"],
)
def test_descriptions_follow_their_pictures(catalogued, folder, steps, expected):
    change(folder, steps)
    catalogued.rescan()
    assert described(catalogued) == expected


def test_an_edited_file_keeps_its_description_though_an_older_copy_exists(catalogued, folder):
    for steps in ("1+copy", ">1", "2>old >2"):
        change(folder, steps)
        catalogued.rescan()
    assert described(catalogued) == {"1": 1, "old": 2, "3": 3, "4": 4}


def test_a_displaced_description_waits_for_its_picture(catalogued, folder):
    change(folder, "2>1")
    catalogued.rescan()
    (folder / "found.jpg").write_bytes(jpeg(1))
    catalogued.rescan()
    assert described(catalogued) == {"found": 1, "1": 2, "3": 3, "4": 4}


@pytest.mark.parametrize("orientation", [2, 3, 6, 8])
def test_a_turned_picture_keeps_its_marks_and_is_seen_as_it_stands(
    start_service, folder, orientation
):
    service = start_service(features="lbp")
    service.add_folder(folder)
    session = service.log_session(2, {1: True})

    def shown():
        thumbnail = service.send("GET", "images/1/thumbnail").content
        return thumbnail, service.post("search", image_id=1)["results"]

    before = shown()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    (folder / "1.jpg").write_bytes(jpeg(1, exif=exif))
    service.rescan()
    assert service.ids()["1.jpg"] == service.get(f"sessions/{session}")["judgements"][0]["image_id"]
    assert service.get("images/1")["width"] == (96 if orientation < 5 else 64)
    assert all(now != then for now, then in zip(shown(), before, strict=True))
    (folder / "1.jpg").write_bytes(jpeg(1))
    service.rescan()
    assert shown() == before


def test_another_page_of_a_form_is_not_the_first_one_turned(service, folder):
    def write_page(name, turned):
        page = Image.fromarray(np.full((800, 600), 255, np.uint8))
        ImageDraw.Draw(page).text((60, 80), name, font_size=24)
        page.rotate(180 * turned).save(folder / "page.png")
        service.rescan()
        return service.ids()["page.png"]

    service.add_folder(folder)
    first = write_page("Harbour Street 12", turned=False)
    assert write_page("Harbour Street 12", turned=True) == first
    assert write_page("Mill Lane 345", turned=False) != first
