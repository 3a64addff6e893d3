import csv
import io
import shutil

import pytest

from tests.support.pictures import jpeg


def send_sheet(service, text, **options):
    files = {"file": ("sheet.csv", text.encode(options.get("encoding", "utf-8")))}
    return service.send("POST", "imports/fields", files=files, data=options)


def fields_by_path(service):
    places = [*service.get(f"images/{key}")["places"] for key in service.ids().values()]
    return {place["path"]: place["fields"] for place in places if place["fields"]}


def test_rows_find_their_pictures_and_the_rest_are_reported(service, folder):
    for seed, name in enumerate(["across/e\u0301te\u0301.jpg", "rising/IMG_7.JPG", "top.jpg"]):
        (folder / name).write_bytes(jpeg(50 + seed))
    service.add_folder(folder)
    keys = [
        "across/0.jpg",
        "across\\1.jpg",
        "./ACROSS/2.JPG",
        "photos/rising/0.jpg",
        "Z:\\Scans\\rising\\1.jpg",
        "été.jpg",
        "img_7",
        "1.jpg",
        "elsewhere/top.jpg",
        "",
        "across/0.jpg",
    ]
    rows = "".join(f"{key};{line}\r\n" for line, key in enumerate(keys, start=2))
    report = send_sheet(service, f"File name;line\r\n{rows}", encoding="utf-16").json()

    assert {path: int(fields["line"]) for path, fields in fields_by_path(service).items()} == {
        "across/0.jpg": 2,
        "across/1.jpg": 3,
        "across/2.jpg": 4,
        "rising/0.jpg": 5,
        "rising/1.jpg": 6,
        "across/été.jpg": 7,
        "rising/IMG_7.JPG": 8,
    }
    assert [(problem["line"], problem["cause"]) for problem in report["problems"]] == [
        (9, "ambiguous"),
        (10, "unmatched"),
        (11, "unmatched"),
        (12, "conflicting"),
    ]
    assert "across/1.jpg" in report["problems"][0]["detail"]
    assert (report["rows"], report["matched"], report["unmatched"]) == (11, 7, 2)


def test_copies_of_one_picture_are_no_ambiguity(service, folder):
    (folder / "across/only.jpg").write_bytes(jpeg(50))
    shutil.copy(folder / "across/only.jpg", folder / "rising")
    service.add_folder(folder)
    send_sheet(service, "filename,year\nonly.jpg,1931\n")
    assert fields_by_path(service).keys() == {"across/only.jpg", "rising/only.jpg"}


@pytest.mark.both_databases
def test_a_second_sheet_changes_only_its_own_columns(indexed):
    def dated():
        return indexed.search(image_id=12, filter={"fields": {"year": "1931"}})

    send_sheet(indexed, "path,external_id,year,place\nacross/0.jpg,A,1931,Quay\n")
    assert dated() == [indexed.ids()["across/0.jpg"]]
    send_sheet(indexed, "External ID,YEAR,maker\nA,,Ito\n")
    assert indexed.get("catalogue/A")["fields"] == {"maker": "Ito", "place": "Quay"}
    assert dated() == []

    taken = send_sheet(indexed, "path,external_id\nacross/1.jpg,A\n").json()
    assert taken["problems"][0]["detail"] == "The id 'A' belongs to across/0.jpg."


def test_a_bad_file_or_a_dry_run_changes_nothing(indexed):
    sheet = "path,year\n" + "across/0.jpg,1931\n" * 1500
    refusal = send_sheet(indexed, f"{sheet}across/1.jpg,1,2\n")
    assert (refusal.status_code, refusal.json()["detail"][:10]) == (422, "Line 1502:")
    assert send_sheet(indexed, sheet, dry_run="true").json()["matched"] == 1
    unknown = indexed.send("POST", "imports/fields", files={"file": b""}, data={"encoding": "zip"})
    assert "no text encoding 'zip'" in unknown.json()["detail"]
    assert fields_by_path(indexed) == {}


@pytest.mark.both_databases
def test_an_export_stays_text_and_reads_back_unchanged(indexed):
    values = {"+name": "=1+1", "debt": "-5", "note": 'a, "b"\nc', "tag": "@x"}
    indexed.call("PUT", "catalogue/+1a", files={"file": ("-x.jpg", jpeg(50))})
    entry = indexed.call("PATCH", "catalogue/+1a", json={"fields": values})
    ids = [entry["image"]["id"], 2, 999, 1, 2]
    answer = indexed.send("POST", "exports/csv", json={"image_ids": ids}, key=indexed.new_key())

    assert answer.content.startswith("\ufeff".encode())
    rows = list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"), newline="")))
    assert [int(row["picture.id"]) for row in rows] == [ids[0], 2, 1]
    cells = [rows[0][name] for name in ("path", "external_id", "'+name", "debt", "note", "tag")]
    assert cells == ["'-x.jpg", "'+1a", "'=1+1", "-5", 'a, "b"\nc', "'@x"]

    whole = indexed.send("GET", "exports/fields").content
    indexed.call("PATCH", "catalogue/+1a", json={"fields": dict.fromkeys(values)})
    report = indexed.upload(whole, path="imports/fields")
    assert (report["matched"], report["problems"]) == (13, [])
    assert fields_by_path(indexed) == {"-x.jpg": values}


def test_an_exported_sheet_finds_its_way_back_among_folders_with_the_same_names(service, tmp_path):
    for seed, path in enumerate(["boxA/1.jpg", "boxB/1.jpg", "boxB/ends in a space "]):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(jpeg(seed))
    for box in ("boxA", "boxB"):
        service.add_folder(tmp_path / box)
    assert send_sheet(service, "path,external_id\nZ:\\Scans\\boxB\\1.jpg,B1\n").json()["matched"]
    service.call("PATCH", "catalogue/B1", json={"fields": {"code": " 007\r\n"}})

    sheet = service.send("GET", "exports/fields").content.decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(sheet, newline=""))
    at = header.index("picture.id")
    csv.writer(text := io.StringIO()).writerows(
        [[*header, "number"], *([*row, row[at]] for row in rows)]
    )
    assert send_sheet(service, text.getvalue()).json()["matched"] == 3
    assert [service.get(f"images/{key}")["places"][0]["fields"] for key in (1, 2, 3)] == [
        {"number": "1"},
        {"number": "2", "code": " 007\r\n"},
        {"number": "3"},
    ]
