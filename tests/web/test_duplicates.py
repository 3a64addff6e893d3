import pytest
from PIL import ExifTags, Image

from benchmarks.edits import saved
from lookalike.workflows import rescanning
from lookalike.workflows.duplicates import finding
from tests.support.copies import photo, write_copies
from tests.support.server import run

CATS = ["album/cat.jpg", "shared/cat-cropped.jpg", "shared/cat-small.jpg"]
CUPS = ["album/coffee.jpg", "shared/coffee.webp"]


@pytest.fixture
def folder(tmp_path):
    return write_copies(tmp_path / "photos")


def groups(service):
    items = service.get("duplicates")["items"]
    return sorted([copy["path"] for copy in group["images"]] for group in items)


def search(service):
    service.post("duplicates/search")
    service.work()
    return groups(service)


def dismiss(service, *paths):
    ids = service.ids()
    return service.post("duplicates/dismissals", image_ids=[ids[path] for path in paths])["id"]


@pytest.mark.both_databases
def test_copies_are_found_on_request_with_the_best_first(indexed, folder):
    assert indexed.get("duplicates/search")["unchecked"] == 8
    assert groups(indexed) == []
    assert indexed.post("duplicates/search")["status"] == "searching"
    assert indexed.get("status")["pending"] == 0
    indexed.work()
    assert groups(indexed) == [CATS, CUPS]
    state = indexed.get("duplicates/search")
    assert state.items() >= {"status": "idle", "checked": 8, "unchecked": 0, "groups": 2}.items()

    first = indexed.get("duplicates", limit=1)
    second = indexed.get("duplicates", limit=1, cursor=first["next"])
    assert first["items"] + second["items"] == indexed.get("duplicates")["items"]
    assert second["next"] is None
    best = first["items"][0]["images"][0]
    assert best["file_size"] == (folder / best["path"]).stat().st_size
    assert best["places"] == [{"folder": str(folder), "path": best["path"], "external_id": None}]

    [rocket] = indexed.get("duplicates/identical")["items"]
    assert {place["path"] for place in rocket["places"]} == {
        "album/rocket.jpg",
        "shared/rocket.jpg",
    }
    (folder / "shared/rocket.jpg").unlink()
    indexed.rescan()
    assert indexed.get("duplicates/identical")["items"] == []


@pytest.mark.both_databases
def test_not_a_duplicate_is_kept_until_it_is_taken_back(indexed, folder):
    search(indexed)
    cropped, cups = dismiss(indexed, CATS[1]), dismiss(indexed, *CUPS)
    newest = indexed.get("duplicates/dismissals", limit=1)
    [oldest] = indexed.get("duplicates/dismissals", cursor=newest["next"])["items"]
    assert [picture["path"] for picture in oldest["images"]] == [CATS[1]]
    assert {picture["path"] for picture in oldest["others"]} == {CATS[0], CATS[2]}

    # Each picture is checked again, and a new copy matches both cups.
    indexed.call("DELETE", f"folders/{indexed.get('folders')['items'][0]['id']}")
    (folder / "shared/cup.jpg").write_bytes(saved(photo("coffee.png").reduce(2)))
    indexed.add_folder(folder)
    cats, pair = search(indexed)[:2]
    assert indexed.get("duplicates/search")["checked"] == 9
    assert cats == [CATS[0], CATS[2]]
    assert pair[1:] == ["shared/cup.jpg"]

    for dismissal in (cropped, cups):
        indexed.call("DELETE", f"duplicates/dismissals/{dismissal}")
    assert groups(indexed) == [CATS, [*CUPS, "shared/cup.jpg"]]
    assert indexed.send("DELETE", f"duplicates/dismissals/{cups}").status_code == 404


def test_taking_one_decision_back_leaves_another_in_force(indexed):
    search(indexed)
    first, second = dismiss(indexed, CATS[0]), dismiss(indexed, CATS[1])
    indexed.call("DELETE", f"duplicates/dismissals/{first}")
    [pair] = [group for group in groups(indexed) if group != CUPS]
    assert len(pair) == 2
    assert pair[0] == CATS[0]
    indexed.call("DELETE", f"duplicates/dismissals/{second}")
    assert groups(indexed) == [CATS, CUPS]


def test_removing_a_copy_leaves_its_file_and_the_rest_of_its_group(indexed, folder):
    search(indexed)
    ids = indexed.ids()
    for path in (CATS[0], CUPS[1]):
        indexed.call("DELETE", f"images/{ids[path]}")
        assert (folder / path).exists()
    assert groups(indexed) == [CATS[1:]]
    assert indexed.get("duplicates/search")["groups"] == 1


def test_the_next_search_checks_only_what_is_new(indexed):
    search(indexed)
    content = saved(photo("rocket.jpg"), 40)
    indexed.upload(content, "launch.jpg")
    assert indexed.get("duplicates/search")["unchecked"] == 1
    search(indexed)
    assert indexed.get("duplicates/search")["checked"] == 1
    kept, uploaded = indexed.get("duplicates")["items"][-1]["images"]
    assert (kept["only_uploaded"], kept["place_count"]) == (False, 2)
    assert (uploaded["only_uploaded"], uploaded["file_size"]) == (True, len(content))


def test_a_search_that_is_stopped_goes_on_in_another_process(indexed, start_service, monkeypatch):
    monkeypatch.setattr(finding, "_STEP", 3)
    indexed.post("duplicates/search")
    assert finding.check_some(indexed.installation)
    indexed.call("DELETE", "duplicates/search")
    indexed.work()
    assert indexed.get("duplicates/search")["unchecked"] == 5
    assert search(start_service()) == [CATS, CUPS]
    assert indexed.get("duplicates/search")["checked"] == 5


def test_a_search_stands_aside_for_indexing(service, folder):
    service.post("folders", path=str(folder))
    rescanning.scan_due(service.installation)
    assert service.post("duplicates/search")["status"] == "waiting"
    assert not finding.check_when_idle(service.installation)
    service.work()
    assert groups(service) == [CATS, CUPS]


def test_lost_previews_are_made_again(indexed):
    previews = sorted(indexed.installation.files.previews.glob("*/*"))
    for path in previews[::2]:
        path.unlink()
    for path in previews[1::2]:
        path.write_bytes(b"damaged")
    assert search(indexed) == [CATS, CUPS]


def test_frames_of_a_still_scene_are_told_apart_by_their_clock(service, tmp_path):
    for name, second, quality in (("first", 0, 90), ("second", 2, 80)):
        exif = Image.Exif()
        exif[ExifTags.Base.DateTimeOriginal] = f"2020:05:01 12:00:0{second}"
        photo("chelsea.png").save(path := tmp_path / f"{name}.jpg", quality=quality, exif=exif)
        service.upload(path.read_bytes(), path.name)
    assert search(service) == []


def test_alignment_and_refusals(indexed):
    search(indexed)
    ids = indexed.ids()
    cat, crop, cup, left = (ids[path] for path in (*CATS[:2], CUPS[0], "album/left.jpg"))
    box = indexed.get("duplicates/alignment", image_id=cat, other_id=crop)["box"]
    assert box == pytest.approx([20 / 320, 15 / 213, 290 / 320, 1], abs=0.002)
    assert indexed.get("duplicates/alignment", image_id=cat, other_id=cup)["box"] is None

    for wrong, status in (([cat, cup], 409), ([left], 409), ([cat, 999], 409), ([], 422)):
        response = indexed.send("POST", "duplicates/dismissals", json={"image_ids": wrong})
        assert response.status_code == status
    assert indexed.send("GET", "duplicates", key=indexed.new_key()).status_code == 403
    assert groups(indexed) == [CATS, CUPS]


def test_the_command_searches_and_lists(indexed, folder):
    result = run("duplicates", data_dir=indexed.installation.files.root)
    *listed, summary = result.stdout.split("\n\n")
    assert summary == "2 groups of copies.\n", result.stderr
    paths = [[line.split(f"{folder}/")[1] for line in group.splitlines()] for group in listed]
    assert sorted(paths) == [CATS, CUPS]
