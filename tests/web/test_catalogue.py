import json
from urllib.parse import quote

import pytest

from tests.support.pictures import jpeg


def put(service, external_id, content, fields=None, name="photo.jpg", **options):
    data = {} if fields is None else {"fields": json.dumps(fields)}
    path = f"catalogue/{quote(external_id)}"
    return service.send("PUT", path, files={"file": (name, content)}, data=data, **options)


def kept_files(service):
    return [path.read_bytes() for path in service.installation.files.uploads.iterdir()]


@pytest.mark.both_databases
def test_a_sync_can_be_repeated_and_its_ids_serve_in_search(service):
    fields = {"colour": "red", "price": 12.5, "new": True, "note": None}
    first = put(service, "shoes/Ä 1", jpeg(1), fields)
    again = put(service, "shoes/Ä 1", jpeg(1), fields)
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json() == service.get("catalogue/shoes/Ä 1")
    assert first.json()["fields"] == {"colour": "red", "price": "12.5", "new": "true"}

    other = put(service, "B-2", jpeg(2)).json()["image"]["id"]
    results = service.post("search", external_id="B-2")["results"]
    assert [result["external_ids"] for result in results] == [["shoes/Ä 1"]]
    session = service.post("sessions", query={"external_id": "B-2"})["id"]
    assert service.get(f"sessions/{session}")["query"] == {"image_id": other}
    assert service.send("POST", "search", json={"external_id": "C-3"}).status_code == 404

    page = service.get("catalogue", limit=1)
    rest = service.get("catalogue", cursor=page["next"])
    assert [entry["external_id"] for entry in page["items"] + rest["items"]] == ["B-2", "shoes/Ä 1"]
    assert rest["next"] is None


def test_filters_follow_a_change_of_fields(service):
    put(service, "a", jpeg(1))
    shoe = put(service, "b", jpeg(2), {"colour": "red", "size": "9"}).json()["image"]["id"]

    def red():
        return service.search(external_id="a", filter={"fields": {"colour": "red"}})

    assert red() == [shoe]
    changed = service.call("PATCH", "catalogue/b", json={"fields": {"colour": "blue"}})
    assert (red(), changed["fields"]) == ([], {"colour": "blue", "size": "9"})
    assert put(service, "b", jpeg(2), {"colour": "red"}).json()["fields"] == {"colour": "red"}
    assert red() == [shoe]


@pytest.mark.both_databases
def test_a_new_picture_takes_over_the_id_and_its_fields(service):
    old = put(service, "a", jpeg(1), {"colour": "red"}).json()["image"]["id"]
    answer = put(service, "a", jpeg(2))
    assert (answer.status_code, answer.json()["fields"]) == (200, {"colour": "red"})
    assert list(service.ids().values()) == [answer.json()["image"]["id"]] != [old]
    assert kept_files(service) == [jpeg(2)]


def test_a_renamed_or_recaptioned_file_stays_the_same_picture(service):
    before = put(service, "a", jpeg(1)).json()["image"]["id"]
    for content in (jpeg(1), jpeg(1, comment="Retouched"), jpeg(1)):
        put(service, "a", content, name="new.jpg")
        assert service.ids() == {"new.jpg": before}
        assert kept_files(service) == [content]


@pytest.mark.both_databases
def test_a_shared_picture_stays_until_its_last_id_goes(service):
    picture = put(service, "small", jpeg(1), {"size": "S"}).json()["image"]["id"]
    shared = put(service, "large", jpeg(1), {"size": "L"}).json()["image"]
    assert (shared["id"], shared["external_ids"]) == (picture, ["small", "large"])

    service.call("DELETE", "catalogue/small")
    assert service.send("GET", f"images/{picture}/original").content == jpeg(1)
    assert service.get("fields")["items"] == [{"name": "size", "values": ["L"]}]

    service.call("DELETE", "catalogue/large")
    assert (service.ids(), kept_files(service)) == ({}, [])
    assert service.send("GET", "catalogue/large").status_code == 404
    assert put(service, "large", jpeg(1)).status_code == 201


def test_a_file_in_a_folder_keeps_its_id_when_it_moves(indexed, folder):
    indexed.upload(b"path,external_id\nacross/0.jpg,A\n", path="imports/fields")
    (folder / "across/0.jpg").rename(folder / "moved.jpg")
    indexed.rescan()
    assert indexed.get("catalogue/A")["image"]["path"] == "moved.jpg"

    indexed.call("DELETE", "catalogue/A")
    indexed.rescan()
    assert "moved.jpg" not in indexed.ids()
    assert (folder / "moved.jpg").exists()


def test_a_refused_update_changes_nothing(service):
    entry = put(service, "a", jpeg(1), {"colour": "red"}).json()
    assert put(service, "a", b"<html>", {"colour": "blue"}).status_code == 422
    for fields in ({"path": "x"}, {"a=b": "x"}, {" ": "x"}, {"tags": ["x"]}, {"a": "\0"}, []):
        assert put(service, "a", jpeg(2), fields).status_code == 422
    assert put(service, "a", jpeg(2), key=service.new_key()).status_code == 403
    assert service.get("catalogue/a") == entry


@pytest.mark.parametrize("noticed", [False, True])
def test_the_next_sync_brings_back_an_upload_that_was_lost_from_the_disk(service, noticed):
    before = put(service, "a", jpeg(1), {"colour": "red"}).json()
    files = service.installation.files
    for lost in (*files.uploads.iterdir(), *files.previews.glob("*/*")):
        lost.unlink()
    if noticed:
        service.call("PATCH", "features/lbp", json={"enabled": True})
        service.work()
        assert service.get("status").items() >= {"images": 0, "pending": 0}.items()
    assert put(service, "a", jpeg(1)).json() == before
    assert service.send("GET", "images/1/original").content == jpeg(1)


def test_a_filter_takes_values_as_they_were_written(service):
    put(service, "a", jpeg(1))
    put(service, "b", jpeg(2), fields := {"stock": 4, "new": True})
    assert service.search(image_id=1, filter={"fields": fields}) == [2]
    body = {"image_id": 1, "filter": {"taken_from": "1931"}}
    assert "YYYY-MM-DD" in service.send("POST", "search", json=body).json()["detail"]
