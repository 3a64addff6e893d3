"""Folders as they really are: moved, unmounted, half copied and oddly named."""

import os
import shutil
import unicodedata

import pytest

from lookalike.workflows.backup import back_up
from tests.support.pictures import jpeg


def failures(service):
    return {item["path"]: item["reason"] for item in service.get("failures")["items"]}


def scramble_unnoticed(path):
    """Whoever reads the file again will find no picture."""
    before = path.stat()
    path.write_bytes(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def with_comment(content):
    return content[:2] + b"\xff\xfe\x00\x07crane" + content[2:]


def test_work_is_pending_from_the_first_answer_until_all_is_indexed(service, folder):
    service.post("folders", path=str(folder))
    assert service.get("status")["pending"] > 0
    service.work()
    assert service.get("status").items() >= {"images": 12, "pending": 0, "failed": 0}.items()


def test_a_rescan_reads_only_files_that_changed(indexed, folder):
    before = indexed.ids()
    for path in folder.glob("*/*"):
        scramble_unnoticed(path)
    (folder / "new.jpg").write_bytes(jpeg(9))
    indexed.rescan()
    assert indexed.ids() == before | {"new.jpg": 13}


@pytest.mark.both_databases
def test_unusable_files_are_listed_and_stop_nothing(service, folder, tmp_path):
    (folder / "empty.jpg").touch()
    (folder / "page.jpg").write_text("<!doctype html><title>Not found</title>")
    (folder / "notes.txt").write_text("Not a picture, and not meant as one.")
    (folder / "no extension").write_bytes(jpeg(9))
    (folder / "broken").symlink_to(tmp_path / "nowhere")
    (folder / "across/loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.jpg")
    service.add_folder(folder)
    assert failures(service).keys() == {"empty.jpg", "page.jpg", "broken", "across/loop"}
    assert "empty" in failures(service)["empty.jpg"]
    assert service.get("status").items() >= {"images": 13, "failed": 4}.items()


def test_housekeeping_and_the_data_folder_are_skipped(service, folder, tmp_path):
    for number, name in enumerate(["._a.jpg", "@eaDir/a.jpg", ".git/a.jpg", "$RECYCLE.BIN/a.jpg"]):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(jpeg(10 + number))
    service.add_folder(tmp_path)
    service.rescan()
    assert len(service.ids()) == 12


@pytest.mark.both_databases
def test_any_name_is_indexed_shown_and_served(service, tmp_path):
    names = [
        'a\n"b" 100% #1?.jpg',
        "<b>x.jpg",
        "l" * 250 + ".jpg",
        "cafe\u0301.jpg",
        "caf\udce9.jpg",
    ]
    (folder := tmp_path / os.fsdecode(b"\xe9t\xe9")).mkdir()
    for seed, name in enumerate(names):
        (folder / name).write_bytes(jpeg(seed))
    (tmp_path / "link").symlink_to(folder)
    service.add_folder(tmp_path / "link")
    ids = service.ids()
    for seed, name in enumerate(names):
        shown = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
        original = service.send("GET", f"images/{ids[shown]}/original")
        assert original.content == jpeg(seed)
        assert "\n" not in original.headers["content-disposition"]


@pytest.mark.both_databases
def test_moves_renames_and_new_captions_keep_the_picture(indexed, folder):
    before = indexed.ids()
    session = indexed.log_session(1, {before["rising/0.jpg"]: True})
    (folder / "rising").rename(folder / "climbing")
    (folder / "across/0.jpg").write_bytes(with_comment(jpeg(0)))
    (folder / "across/1.jpg").unlink()
    (folder / "moved and captioned.jpg").write_bytes(with_comment(jpeg(1)))
    indexed.rescan()
    after = indexed.ids()
    assert sorted(after.values()) == sorted(before.values())
    assert after["moved and captioned.jpg"] == before["across/1.jpg"]
    assert indexed.get(f"sessions/{session}")["judgements"][0]["path"] == "climbing/0.jpg"


def test_a_file_that_becomes_another_picture_gets_another_id(indexed, folder):
    before = indexed.ids()["across/0.jpg"]
    (folder / "across/0.jpg").write_bytes(jpeg(20))
    indexed.rescan()
    assert indexed.ids()["across/0.jpg"] != before
    assert before not in indexed.search(image_id=2)


@pytest.mark.parametrize("mount_point_stays", [True, False])
@pytest.mark.both_databases
def test_an_unmounted_drive_is_offline_and_loses_nothing(indexed, folder, mount_point_stays):
    ranking = indexed.search(image_id=1)
    away = folder.rename(folder.with_name("away"))
    if mount_point_stays:
        folder.mkdir()
    indexed.rescan()
    assert indexed.get("folders")["items"][0]["state"] == "offline"
    assert indexed.search(image_id=1) == ranking
    assert indexed.send("GET", "images/1/view").status_code == 200
    assert indexed.send("GET", "images/1/original").status_code == 503
    away.rename(folder)
    indexed.rescan()
    assert indexed.get("folders")["items"][0]["state"] == "online"


@pytest.mark.parametrize("relocated", [True, False])
def test_a_moved_root_keeps_its_pictures(indexed, folder, relocated):
    before = indexed.ids()
    moved = folder.rename(folder.with_name("moved"))
    if relocated:
        indexed.call("PATCH", "folders/1", json={"path": str(moved)})
    else:
        indexed.post("folders", path=str(moved))
    indexed.rescan()
    assert indexed.ids() == before
    assert indexed.send("GET", "images/1/original").content == jpeg(0)


def test_a_half_copied_file_is_picked_up_when_complete(indexed, folder):
    content = jpeg(9, size=(400, 300))
    (folder / "late.jpg").write_bytes(content[: len(content) // 10])
    indexed.rescan()
    assert "late.jpg" in failures(indexed)
    (folder / "late.jpg").write_bytes(content)
    indexed.rescan()
    assert "late.jpg" in indexed.ids()
    assert not failures(indexed)


def test_copies_are_one_picture_with_several_places(indexed, folder):
    shutil.copy(folder / "across/0.jpg", folder / "copy.jpg")
    indexed.rescan()
    assert [place["path"] for place in indexed.get("images/1")["places"]] == [
        "across/0.jpg",
        "copy.jpg",
    ]
    assert indexed.search(image_id=2).count(1) == 1
    (folder / "across/0.jpg").unlink()
    indexed.rescan()
    assert indexed.get("images/1")["path"] == "copy.jpg"


@pytest.mark.both_databases
def test_a_deleted_picture_stays_deleted_and_its_file_stays_put(indexed, folder):
    previews = indexed.installation.files.previews
    indexed.call("DELETE", "images/1")
    assert (folder / "across/0.jpg").read_bytes() == jpeg(0)
    (folder / "across/0.jpg").rename(folder / "renamed.jpg")
    indexed.rescan()
    assert 1 not in {*indexed.ids().values(), *indexed.search(image_id=2)}
    assert len([*previews.glob("*/*")]) == 11
    for part in ("", "/thumbnail", "/view", "/original"):
        assert indexed.send("GET", f"images/1{part}").status_code == 404


@pytest.mark.both_databases
def test_a_removed_folder_comes_back_with_its_ids(indexed, folder):
    before = indexed.ids()
    indexed.call("DELETE", "folders/1")
    assert indexed.ids() == {}
    indexed.add_folder(folder)
    assert indexed.ids() == before


@pytest.mark.both_databases
def test_links_lead_nowhere_outside_the_added_folders(indexed, folder, tmp_path):
    (secret := tmp_path / "secret.jpg").write_bytes(jpeg(30))
    (folder / "link.jpg").symlink_to(secret)
    indexed.rescan()
    assert "outside" in failures(indexed)["link.jpg"]
    (folder / "across/0.jpg").unlink()
    (folder / "across/0.jpg").symlink_to(secret)
    assert indexed.send("GET", "images/1/original").status_code == 503
    assert (
        indexed.send("GET", "images/1/view").content
        == indexed.send("GET", "images/1/thumbnail").content
    )


def test_a_damaged_preview_is_made_again(indexed):
    thumbnail = indexed.send("GET", "images/1/thumbnail").content
    for preview in indexed.installation.files.previews.glob("*/*"):
        preview.write_bytes(b"damaged")
    assert indexed.send("GET", "images/1/thumbnail").content == thumbnail
    shutil.rmtree(indexed.installation.files.previews)
    assert indexed.send("GET", "images/1/thumbnail").content == thumbnail


@pytest.mark.both_databases
def test_a_file_with_an_absurd_date_is_indexed_once(service, folder):
    # Past 64 bits of nanoseconds, as is the year 1601 that Windows gives an undated file.
    os.utime(folder / "across/0.jpg", ns=(0, 10**19))
    service.add_folder(folder)
    scramble_unnoticed(folder / "across/0.jpg")
    (folder / "new.jpg").write_bytes(jpeg(9))
    service.rescan()
    assert service.get("status").items() >= {"images": 13, "pending": 0, "failed": 0}.items()


def test_a_relocated_folder_is_not_added_a_second_time(indexed, folder):
    moved = folder.rename(folder.with_name("moved"))
    indexed.call("DELETE", f"folders/{indexed.add_folder(moved)}")
    indexed.call("PATCH", "folders/1", json={"path": str(moved)})
    assert indexed.add_folder(moved) == 1


def test_a_file_reached_in_two_ways_is_no_copy_of_itself(indexed, folder):
    """Someone who deleted the "copy" would lose the picture."""
    (folder / "link.jpg").symlink_to(folder / "rising/0.jpg")
    shutil.copy(folder / "across/0.jpg", folder / "copy.jpg")
    indexed.add_folder(folder / "across")
    indexed.rescan()
    page = indexed.get("duplicates/identical", limit=2)
    assert page["next"] is None
    [twice] = page["items"]
    assert [place["path"] for place in twice["places"]] == ["across/0.jpg", "copy.jpg"]
    assert twice["place_count"] == 2


@pytest.mark.both_databases
def test_filters_offer_nothing_of_a_deleted_picture(indexed, folder):
    (folder / "private").mkdir()
    (folder / "private/a.jpg").write_bytes(jpeg(9))
    indexed.rescan()
    indexed.upload(b"path,sitter\nprivate/a.jpg,Ada\n", "a.csv", "imports/fields")
    assert indexed.get("fields")["items"] == [{"name": "sitter", "values": ["Ada"]}]
    indexed.call("DELETE", "images/13")
    assert indexed.get("fields")["items"] == []
    assert "private" not in [item["path"] for item in indexed.get("subfolders")["items"]]
    assert "sitter" not in indexed.send("GET", "exports/fields").text


@pytest.mark.both_databases
def test_links_do_not_keep_a_removed_folder_in_the_collection(indexed, folder, tmp_path):
    (album := tmp_path / "album").mkdir()
    (album / "own.jpg").write_bytes(jpeg(9))
    (album / "one.jpg").symlink_to(folder / "rising/0.jpg")
    (album / "several").symlink_to(folder / "across")
    indexed.add_folder(album)
    indexed.call("DELETE", "folders/1")
    indexed.work()
    assert indexed.ids().keys() == {"own.jpg"}


def test_a_backup_in_an_added_folder_is_skipped(indexed, folder):
    back_up(indexed.installation, folder / "backup")
    indexed.rescan()
    assert len(indexed.ids()) == 12
