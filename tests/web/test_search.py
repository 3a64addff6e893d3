import io
import json

import pytest
from PIL import Image

from tests.support.pictures import jpeg, picture


def search_with(service, content, **options):
    data = {"options": json.dumps(options)} if options else {}
    return service.call("POST", "search/upload", files={"file": ("q.jpg", content)}, data=data)


@pytest.mark.both_databases
def test_results_are_nearest_first_without_the_query(indexed):
    ids = indexed.ids()
    answer = indexed.post("search", image_id=ids["across/0.jpg"])
    distances = [result["distance"] for result in answer["results"]]
    assert distances == sorted(distances)
    assert {result["path"] for result in answer["results"]} == ids.keys() - {"across/0.jpg"}
    thumbnail = indexed.send("GET", answer["results"][0]["thumbnail_url"].removeprefix("/api/v1/"))
    assert Image.open(io.BytesIO(thumbnail.content)).size == (96, 64)
    assert indexed.get("status")["sessions"] == 0


def test_pages_join_into_the_whole_ranking(indexed):
    pages = [indexed.search(image_id=1, limit=4, offset=offset) for offset in (0, 4, 8, 12)]
    assert [*page for page in pages] == indexed.search(image_id=1)
    assert pages[-1] == []


def test_marks_are_left_out_and_pull_the_query_towards_them(indexed):
    before = indexed.post("search", image_id=1)["results"]
    liked, disliked = before[-1]["id"], before[0]["id"]
    neighbour = next(key for key in indexed.search(image_id=liked) if key not in {1, disliked})
    after = indexed.search(image_id=1, relevant=[liked], irrelevant=[disliked])
    assert not {1, liked, disliked} & set(after)
    assert after.index(neighbour) < [result["id"] for result in before[1:]].index(neighbour)


@pytest.mark.both_databases
def test_an_upload_ranks_exactly_as_its_indexed_twin(indexed, folder):
    twin = indexed.ids()["rising/1.jpg"]
    answer = search_with(indexed, (folder / "rising/1.jpg").read_bytes())
    assert [result["id"] for result in answer["results"]] == [twin, *indexed.search(image_id=twin)]
    assert indexed.post("search", upload_id=answer["upload_id"])["results"] == answer["results"]


@pytest.mark.both_databases
def test_a_resized_copy_finds_its_original_and_stays_out_of_the_collection(indexed):
    picture(2, "falling").resize((192, 128)).save(copy := io.BytesIO(), "PNG")
    answer = search_with(indexed, copy.getvalue(), limit=1)
    assert [result["path"] for result in answer["results"]] == ["falling/2.jpg"]
    assert indexed.get("status")["images"] == 12


def test_a_crop_finds_the_picture_that_it_shows(indexed):
    collage = Image.new("RGB", (192, 64))
    collage.paste(picture(0, "upright"), (0, 0))
    collage.paste(picture(1, "across"), (96, 0))
    collage.save(file := io.BytesIO(), "PNG")
    for source in (
        {"image_id": indexed.upload(file.getvalue())["id"]},
        indexed.upload(file.getvalue(), path="uploads"),
    ):
        crop = indexed.post("uploads/crops", **source, box=[0.5, 0, 1, 1])
        assert indexed.search(**crop, limit=1) == [indexed.ids()["across/1.jpg"]]
    assert (
        indexed.send("POST", "uploads/crops", json=source | {"box": [1, 0, 0, 1]}).status_code
        == 422
    )


@pytest.mark.both_databases
def test_filters_apply_before_the_cut(service, folder):
    (folder / "across/deep").mkdir()
    (folder / "across too").mkdir()
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "1931:05:17 10:00:00"
    (folder / "across/deep/ÉTÉ 100%.jpg").write_bytes(jpeg(7, size=(60, 200), exif=exif))
    (folder / "across too/x.jpg").write_bytes(jpeg(8))
    service.add_folder(folder)
    ids = service.ids()
    query, tall = ids["falling/0.jpg"], ids["across/deep/ÉTÉ 100%.jpg"]

    def found(**wanted):
        results = service.search(image_id=query, filter=wanted)
        assert set(results) == set(service.ids(**wanted).values()) - {query}
        return results

    assert set(found(folder="across")) == {ids[path] for path in ids if path.startswith("across/")}
    assert len(service.search(image_id=query, filter={"folder": "across/"}, limit=4)) == 4
    assert found(folder="ACROSS") == found(folder="acr%") == []
    assert found(orientation="portrait") == found(min_side=200) == [tall]
    assert found(q="été") == found(q="%") == [tall]
    assert found(taken_from="1931-05-17", taken_to="1931-05-17") == [tall]
    assert service.get("subfolders", parent="across")["items"] == [
        {"path": "across/deep", "images": 1}
    ]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({}, 422, "exactly one"),
        ({"image_id": 1, "text": "a"}, 422, "exactly one"),
        ({"image_id": 1, "limit": 1001}, 422, "limit"),
        ({"image_id": 1, "filter": {"foldr": "a"}}, 422, "filter.foldr"),
        ({"image_id": 1, "relevant": [2], "irrelevant": [2]}, 422, "both"),
        ({"image_id": 2**70}, 422, "image_id"),
        ({"text": "a\0"}, 422, "text"),
        ({"text": "\ud800"}, 422, "text"),
        ({"image_id": 999}, 404, "no picture 999"),
        ({"image_id": 1, "relevant": [999]}, 404, "no picture 999"),
        ({"image_id": 1, "metric": 9}, 404, "no metric"),
        ({"upload_id": "lost"}, 404, "Upload it again"),
        ({"text": "a harbour"}, 409, "siglip2"),
    ],
)
def test_a_bad_search_says_what_is_wrong(indexed, body, status, words):
    headers = {"Content-Type": "application/json"}
    response = indexed.send("POST", "search", content=json.dumps(body), headers=headers)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert words in response.json()["detail"]


def test_an_empty_collection_finds_nothing(service):
    assert search_with(service, jpeg(0))["results"] == []
