import pytest

from lookalike import store
from lookalike.workflows.clustering import running, views
from tests.support.pictures import jpeg
from tests.support.server import run


class Killed(BaseException):
    pass


def cluster(service, **body):
    started = service.send("POST", "clusterings", json=body)
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    service.work()
    return service.get(f"clusterings/{started.json()['id']}")


def members(service, clustering):
    """Picture ids by cluster id."""
    return {c["id"]: set(service.ids(cluster=c["id"]).values()) for c in clustering["clusters"]}


def tiles(service, clustering, **view):
    whole = {"width": 10**6, "height": 10**6}
    return service.get(f"clusterings/{clustering['id']}/map", **whole | view)["items"]


def rename(service, cluster_id, name):
    return service.call("PATCH", f"clusters/{cluster_id}", json={"name": name})


def names(clusters):
    return {each["name"]: each["id"] for each in clusters if each["name"]}


def assert_consistent(service):
    """Sizes, listings, covers, searches and the map all tell of the same, whole collection."""
    latest = service.get("clusterings/latest")
    groups = members(service, latest)
    assert sorted([*group for group in groups.values()]) == sorted(service.ids().values())
    drawn = tiles(service, latest)
    assert len({(tile["x"], tile["y"]) for tile in drawn}) == len(drawn)
    query = drawn[0]["id"]
    for each in latest["clusters"]:
        group = groups[each["id"]]
        assert each["size"] == len(group)
        assert len({picture["id"] for picture in each["cover"]} & group) == min(len(group), 6)
        assert {tile["id"] for tile in drawn if tile["cluster"] == each["id"]} == group
        assert set(service.search(image_id=query, filter={"cluster": each["id"]})) == group - {
            query
        }
    return latest


@pytest.mark.both_databases
def test_a_clustering_parts_the_collection_and_follows_it(indexed, folder):
    first = cluster(indexed, k=3)
    assert (first["status"], len(first["clusters"]), first["metric"]) == ("done", 3, 1)
    assert_consistent(indexed)

    original = indexed.ids()["rising/1.jpg"]
    copy = indexed.upload(jpeg(1, "rising", optimize=True, subsampling=0))["id"]
    for seed in range(7):
        (folder / f"new{seed}.jpg").write_bytes(jpeg(50 + seed))
    indexed.rescan()
    assert assert_consistent(indexed)["added_since"] == 8
    assert any({original, copy} <= group for group in members(indexed, first).values())

    for picture in first["clusters"][0]["cover"][:2]:
        indexed.call("DELETE", f"images/{picture['id']}")
    assert_consistent(indexed)
    (folder / "new0.jpg").rename(folder.parent / "away.jpg")
    indexed.rescan()
    assert_consistent(indexed)
    (folder.parent / "away.jpg").rename(folder / "back.jpg")
    indexed.rescan()
    assert assert_consistent(indexed)["added_since"] == 8


def test_newcomers_unlike_anything_before_still_get_a_cluster(service, folder):
    service.upload(jpeg(99))
    cluster(service)
    service.add_folder(folder)
    assert assert_consistent(service)["clusters"][0]["size"] == 13


def test_marks_shape_the_clusters_unless_their_sessions_are_excluded(indexed):
    ids = indexed.ids()
    by_number = [{key for path, key in ids.items() if f"/{n}." in path} for n in range(3)]
    unguided = list(members(indexed, cluster(indexed, k=3)).values())
    assert not any(group in unguided for group in by_number)
    key = indexed.post("keys", name="Guest", role="searcher")
    for group in by_number * 3:
        query = min(group)
        marks = {other: other in group for other in ids.values() if other != query}
        indexed.log_session(query, marks, key["key"])
    guided = members(indexed, cluster(indexed, k=3)).values()
    assert all(group in guided for group in by_number)
    indexed.call("PATCH", f"keys/{key['id']}", json={"excluded": True})
    assert list(members(indexed, cluster(indexed, k=3)).values()) == unguided


@pytest.mark.both_databases
def test_names_pass_on_or_wait_and_outlive_old_clusterings(indexed):
    first = cluster(indexed, k=4)
    small = first["clusters"][-1]["id"]
    assert rename(indexed, small, " <b>Stripes</b> ")["name"] == "<b>Stripes</b>"
    pictures = members(indexed, first)[small]

    second = cluster(indexed, k=4)
    heir = names(second["clusters"])["<b>Stripes</b>"]
    assert not members(indexed, first).keys() & members(indexed, second).keys()
    assert members(indexed, second)[heir] == pictures
    rename(indexed, heir, "Bands")

    for _ in range(6):
        merged = cluster(indexed, k=1)
    assert (names(merged["clusters"]), names(merged["named_earlier"])) == ({}, {"Bands": heir})
    assert [each["id"] for each in indexed.get("clusterings")["items"]] == [8, 7, 6, 5, 4, 2]
    assert indexed.send("GET", f"clusters/{small}").status_code == 404
    assert indexed.ids(cluster=small) == {}

    last = cluster(indexed, k=4)
    assert members(indexed, last)[names(last["clusters"])["Bands"]] == pictures
    assert last["named_earlier"] == []
    rename(indexed, names(last["clusters"])["Bands"], " ")
    assert names(cluster(indexed, k=4)["clusters"]) == {}


def test_the_map_thins_out_by_its_step(indexed):
    clustering = cluster(indexed)
    every = tiles(indexed, clustering)
    assert (clustering["map_width"], clustering["map_height"]) == (5, 3)
    assert tiles(indexed, clustering, step=2) == [t for t in every if t["x"] % 2 == t["y"] % 2 == 0]
    assert tiles(indexed, clustering, x=1, y=1, width=2, height=1) == every[6:8]
    assert tiles(indexed, clustering, x=99) == []


@pytest.mark.both_databases
@pytest.mark.parametrize(("kills", "status"), [(2, "done"), (3, "failed")])
def test_a_run_cut_short_starts_again_but_not_for_ever(indexed, monkeypatch, kills, status):
    def kill(*_):
        raise Killed

    indexed.post("clusterings", k=2)
    with monkeypatch.context() as patch:
        patch.setattr(running, "find_heirs", kill)
        for _ in range(kills):
            with pytest.raises(Killed):
                indexed.work()
    waiting = indexed.get("clusterings/1")
    assert (waiting["status"], waiting["clusters"]) == ("running", [])
    assert indexed.send("GET", "clusterings/1/map?width=9&height=9").status_code == 409
    indexed.work()
    assert indexed.get("clusterings/1")["status"] == status
    if status == "done":
        assert len(assert_consistent(indexed)["clusters"]) == 2
    else:
        with indexed.installation.database.read() as connection:
            assert store.clusters.of_pictures(connection, 1, indexed.ids().values()) == {}


def test_a_collection_emptied_while_the_run_waits_fails_it_with_the_reason(service):
    assert service.send("POST", "clusterings", json={}).status_code == 409
    picture = service.upload(jpeg(0))
    assert service.post("clusterings")["id"] == service.post("clusterings")["id"]
    service.call("DELETE", f"images/{picture['id']}")
    service.work()
    failed = service.get("clusterings/1")
    assert (failed["status"], failed["reason"]) == ("failed", "No picture has been indexed yet.")
    assert service.send("GET", "clusterings/latest").status_code == 404


def test_bad_requests_are_refused_and_searchers_only_look(indexed):
    for k in (0, -1, 13, 1001, 2.5, "3", True):
        assert indexed.send("POST", "clusterings", json={"k": k}).status_code == 422
    cluster(indexed)
    for body in ({}, {"name": "x" * 201}, {"name": "a\0"}):
        assert indexed.send("PATCH", "clusters/1", json=body).status_code == 422
    assert indexed.send("PATCH", "clusters/99", json={"name": "x"}).status_code == 404
    assert indexed.send("GET", "clusterings/99").status_code == 404
    key = indexed.new_key()
    assert indexed.send("POST", "clusterings", key, json={}).status_code == 403
    assert indexed.send("PATCH", "clusters/1", key, json={"name": "x"}).status_code == 403
    assert indexed.send("GET", "clusters/1", key).json()["name"] is None


def test_the_command_clusters_without_a_server(indexed, tmp_path):
    result = run("cluster", "-k", 3, data_dir=tmp_path / "data")
    assert result.stdout.startswith("Clustering 1: 3 clusters."), result.stderr
    assert_consistent(indexed)


def test_a_viewport_of_too_many_tiles_is_refused(indexed, monkeypatch):
    monkeypatch.setattr(views, "MAX_TILES", 6)
    assert len(tiles(indexed, cluster(indexed), step=2)) == 4
    assert indexed.send("GET", "clusterings/1/map?width=4&height=2").status_code == 422
