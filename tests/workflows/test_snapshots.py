"""A large collection, with "large" turned down to a few dozen pictures."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from lookalike import store
from lookalike.features import FEATURES
from lookalike.index import compressed
from lookalike.workflows import filling, reindexing, serving, training
from tests.support.pictures import jpeg, write_collection


@pytest.fixture(autouse=True)
def _small_thresholds(monkeypatch):
    monkeypatch.setattr(serving, "EXACT_UP_TO", 20)
    monkeypatch.setattr(reindexing, "STALE_AFTER", 3)
    monkeypatch.setattr(compressed, "FEW", 4)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_collection(tmp_path_factory.mktemp("large") / "photos", each=8)


@pytest.fixture
def large(service, photos):
    service.add_folder(photos)
    return service


@pytest.fixture
def vectors_read(monkeypatch):
    """The ids whose vectors have been asked of the database."""
    asked, load = [], store.vectors.load

    def noting(connection, versions, ids):
        asked.extend(ids)
        return load(connection, versions, ids)

    monkeypatch.setattr(store.vectors, "load", noting)
    return asked


def files(service):
    return sorted(service.installation.files.snapshots.iterdir())


def test_it_ranks_as_exact_search_does(start_service, photos, tmp_path, monkeypatch):
    large = start_service()
    large.add_folder(photos)
    monkeypatch.setattr(serving, "EXACT_UP_TO", 1000)
    small = start_service(data_dir=tmp_path / "small")
    small.add_folder(photos)
    for more in {}, {"filter": {"folder": "rising"}}, {"relevant": [9], "irrelevant": [20]}:
        found, true = (
            each.post("search", image_id=1, **more)["results"] for each in (large, small)
        )
        assert [result["id"] for result in found] == [result["id"] for result in true]
        assert found[-1]["distance"] == pytest.approx(true[-1]["distance"], rel=1e-2)
    assert large.installation.spaces.get().index.snapshot
    assert not small.installation.spaces.get().index.snapshot


@pytest.mark.both_databases
def test_another_process_reads_only_what_changed_and_shows_it_at_once(
    large, start_service, vectors_read
):
    replica = start_service()
    vectors_read.clear()
    nearest = replica.search(image_id=1)[0]
    assert vectors_read == []

    saved = files(large)
    added = large.upload(jpeg(50))["id"]
    large.call("DELETE", f"images/{nearest}")
    large.work()
    found = replica.search(image_id=1, limit=100)
    assert set(found) == set(large.ids().values()) - {1} > {added}
    assert set(vectors_read) == {added, nearest}
    assert files(large) == saved


def test_results_show_new_paths_and_ids_at_once(service, tmp_path, monkeypatch):
    monkeypatch.setattr(reindexing, "STALE_AFTER", 10)
    photos = write_collection(tmp_path / "photos", each=6)
    service.add_folder(photos)
    saved = files(service)
    (photos / "rising/0.jpg").rename(photos / "moved.jpg")
    service.rescan()
    service.upload(b"path,external_id\nrising/1.jpg,sku-1\n", "sheet.csv", path="imports/fields")
    results = service.post("search", image_id=1, limit=100)["results"]
    shown = {result["path"]: result["external_ids"] for result in results}
    assert shown.keys() == {path for path, key in service.ids().items() if key != 1} > {"moved.jpg"}
    assert shown["rising/1.jpg"] == ["sku-1"]
    assert files(service) == saved


def test_many_changes_bring_a_new_snapshot_in_place_of_the_old(large):
    (old,) = files(large)
    for seed in range(50, 54):
        large.upload(jpeg(seed))
    assert len(large.search(image_id=1, limit=100)) == 35
    assert large.get("status")["pending"] == 1
    large.work()
    assert large.get("status")["pending"] == 0
    assert len(files(large)) == 1
    assert not old.exists()
    assert len(large.installation.spaces.get().index.snapshot) == 36


def test_a_collection_that_shrinks_is_searched_exactly_again(large):
    for key in range(15, 33):
        large.call("DELETE", f"images/{key}")
    large.work()
    assert sorted(large.search(image_id=1)) == list(range(2, 15))
    assert files(large) == []


@pytest.mark.both_databases
def test_a_version_reads_active_only_once_searches_use_it(large, start_service):
    replica = start_service()
    large.simulate_sessions(12)

    def standing(version):
        used = replica.post("search", image_id=1)["metric"]
        return replica.get(f"metrics/{version}")["status"], used, replica.get("status")["pending"]

    large.post("metrics", learner="rca")
    training.run_next(large.installation)
    assert standing(2) == ("training", 1, 1)
    large.work()
    assert standing(2) == ("active", 2, 0)

    large.post("metrics/1/activate")
    assert standing(1) == ("training", 2, 1)
    saved = files(large)
    large.work()
    assert standing(1) == ("active", 1, 0)
    assert files(large) == saved


def test_old_versions_lose_their_files_but_can_be_previewed(large):
    large.simulate_sessions(12)
    large.train(learner="rca")
    marks = {"image_id": 1, "limit": 5}
    expected = large.search(**marks)
    for _ in range(2):
        large.train(learner="euclidean")
    assert [path.name[:2] for path in files(large)] == ["v1", "v3", "v4"]
    assert large.search(**marks, metric=2) == expected != large.search(**marks)
    assert len(files(large)) == 3


def flip_bytes(path):
    content = np.fromfile(path, np.uint8)
    content[-3000:-1500] ^= 0x3F
    content.tofile(path)


@pytest.mark.parametrize(
    "harm",
    [lambda path: path.unlink(), lambda path: os.truncate(path, 100), flip_bytes],
    ids=["deleted", "truncated", "overwritten"],
)
def test_a_harmed_file_is_built_again_even_under_a_running_server(large, harm):
    expected = large.post("search", image_id=1)
    (path,) = files(large)
    harm(path)
    assert large.post("search", image_id=1) == expected
    assert len(files(large)) == 1
    assert not path.exists()


def test_the_worker_finds_damage_that_left_no_trace(large):
    (path,) = files(large)
    before = path.stat()
    flip_bytes(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    reindexing.check_files(large.installation)
    assert large.get("status")["pending"] == 1
    large.work()
    assert len(files(large)) == 1
    assert not path.exists()


def test_a_copied_data_folder_keeps_its_snapshot(large, start_service, tmp_path, vectors_read):
    shutil.copytree(tmp_path / "data", tmp_path / "copy", copy_function=shutil.copyfile)
    vectors_read.clear()
    assert start_service(data_dir=tmp_path / "copy").search(image_id=1) == large.search(image_id=1)
    assert vectors_read == []


def test_a_restored_database_ignores_the_files_of_its_lost_future(large, start_service, tmp_path):
    expected = large.search(image_id=1)
    shutil.copytree(tmp_path / "data", tmp_path / "restored", ignore=lambda *_: ["index"])
    for key in expected[:5]:
        large.call("DELETE", f"images/{key}")
    large.work()
    shutil.copytree(tmp_path / "data/index", tmp_path / "restored/index")
    restored = start_service(data_dir=tmp_path / "restored")
    assert restored.search(image_id=1) == expected
    assert not {path.name for path in files(restored)} & {path.name for path in files(large)}


def test_a_feature_enters_service_with_its_snapshot_built(large, vectors_read, monkeypatch):
    monkeypatch.setitem(FEATURES, "lbp", replace(FEATURES["lbp"], strength=9))
    large.call("PATCH", "features/lbp", json={"enabled": True})
    while filling.fill_some(large.installation):
        pass
    vectors_read.clear()
    assert len(large.search(image_id=1)) == 20
    assert list(large.installation.spaces.get().features) == ["lbp"]
    assert vectors_read == []
