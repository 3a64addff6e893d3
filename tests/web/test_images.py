import pytest

from lookalike.workflows.reading import file_digest
from tests.support.pictures import jpeg


def send_file(service, content, name="a.jpg"):
    return service.send("POST", "images", files={"file": (name, content)})


@pytest.mark.both_databases
def test_an_upload_is_searchable_on_return_and_known_the_second_time(indexed):
    first = send_file(indexed, jpeg(9), "C:\\scans\\..\\harbour.jpg")
    assert first.status_code == 201
    assert (
        first.json().items() >= {"id": 13, "path": "harbour.jpg", "width": 96, "height": 64}.items()
    )
    assert 13 in indexed.search(image_id=1)
    assert indexed.send("GET", "images/13/original").content == jpeg(9)
    again = send_file(indexed, jpeg(9))
    assert (again.status_code, again.json()) == (200, first.json())


@pytest.mark.both_databases
def test_deleting_an_upload_leaves_no_file_and_uploading_brings_it_back(service):
    files = service.installation.files
    service.call("DELETE", f"images/{service.upload(jpeg(0))['id']}")
    assert not [*files.uploads.iterdir(), *files.previews.glob("*/*")]
    assert send_file(service, jpeg(0)).status_code == 201
    assert service.send("GET", "images/1/thumbnail").status_code == 200


@pytest.mark.parametrize("content", [b"", b"<html>", jpeg(0)[:200]], ids=["empty", "html", "cut"])
def test_an_unusable_upload_is_refused_and_leaves_nothing(service, content):
    assert send_file(service, content).status_code == 422
    assert service.get("status").items() >= {"images": 0, "failed": 0}.items()
    assert not [*service.installation.files.uploads.iterdir()]


@pytest.mark.both_databases
def test_paging_lists_each_picture_once(indexed):
    pages = [indexed.get("images", limit=4)]
    while pages[-1]["next"] is not None:
        pages.append(indexed.get("images", limit=4, cursor=pages[-1]["next"]))
    assert [[item["id"] for item in page["items"]] for page in pages] == [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
        [9, 10, 11, 12],
    ]


def test_a_browser_revalidates_thumbnails_and_so_sees_a_deletion(indexed):
    cached = {"If-None-Match": indexed.send("GET", "images/1/thumbnail").headers["etag"]}
    assert indexed.send("GET", "images/1/thumbnail", headers=cached).status_code == 304
    indexed.call("DELETE", "images/1")
    assert indexed.send("GET", "images/1/thumbnail", headers=cached).status_code == 404


def test_an_original_is_typed_by_its_content_and_not_its_name(service):
    service.upload(jpeg(0), "page.html")
    headers = service.send("GET", "images/1/original").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("image/jpeg", "nosniff")


def test_a_folder_that_is_not_there_is_refused_with_the_cause(service, tmp_path):
    response = service.send("POST", "folders", json={"path": str(tmp_path / "typo")})
    assert "No such file" in response.json()["detail"]


def test_a_file_that_now_holds_another_picture_is_not_served_as_the_old_one(indexed, folder):
    (path, replaced), (other, touched) = list(indexed.ids().items())[:2]
    preview = indexed.installation.files.preview(file_digest(folder / path)).read_bytes()
    (folder / path).write_bytes(jpeg(99, "across"))
    (folder / other).touch()
    answer = indexed.send("GET", f"images/{replaced}/original")
    assert (answer.status_code, "has changed" in answer.text) == (503, True)
    assert indexed.send("GET", f"images/{replaced}/view").content == preview
    assert indexed.send("GET", f"images/{touched}/original").status_code == 200


@pytest.mark.both_databases
def test_a_deleted_picture_is_restored_whole(indexed):
    session = indexed.log_session(1, {2: True})
    before = indexed.get("images/2"), indexed.search(image_id=1), indexed.get(f"sessions/{session}")
    for key in (2, 3, indexed.upload(jpeg(9))["id"]):
        indexed.call("DELETE", f"images/{key}")
    first = indexed.get("deleted-images", limit=1)
    rest = indexed.get("deleted-images", cursor=first["next"])
    assert [item["path"] for item in first["items"] + rest["items"]] == [
        "across/1.jpg",
        "across/2.jpg",
    ]
    answers = [indexed.send("POST", f"deleted-images/{key}/restore") for key in (1, 13, 2, 3)]
    assert [answer.status_code for answer in answers] == [404, 404, 202, 202]
    indexed.work()
    after = indexed.get("images/2"), indexed.search(image_id=1), indexed.get(f"sessions/{session}")
    assert (after, indexed.get("deleted-images")["items"]) == (before, [])


@pytest.mark.both_databases
def test_an_heir_gets_the_marks_and_the_description_that_it_lacks(indexed):
    sheet = b"path,external_id,year,maker\nacross/1.jpg,INV-2,1931,Ada\nacross/2.jpg,,1932,\n"
    indexed.upload(sheet, path="imports/fields")
    logged = [(1, {2: True}), (1, {2: True, 3: False}), (3, {2: True}), (2, {4: True})]
    sessions = [indexed.log_session(*each) for each in logged]
    for heir, status in (2, 422), (99, 404), (3, 204):
        assert indexed.send("DELETE", "images/2", params={"heir": heir}).status_code == status
    entry = indexed.get("catalogue/INV-2")
    assert (entry["image"]["id"], entry["fields"]) == (3, {"year": "1932", "maker": "Ada"})
    found = [indexed.get(f"sessions/{key}") for key in sessions]
    assert [
        (each["query"]["image_id"], {j["image_id"]: j["relevant"] for j in each["judgements"]})
        for each in found
    ] == [(1, {3: True}), (1, {3: False}), (3, {}), (3, {4: True})]
