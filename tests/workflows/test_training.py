import io

import numpy as np
import pytest

from lookalike import store
from lookalike.workflows import training
from lookalike.workflows.log import training_set
from lookalike.workflows.serving import serving_features
from tests.support.pictures import jpeg, picture, write_collection


@pytest.fixture
def marked(service, tmp_path):
    service.add_folder(write_collection(tmp_path / "many", each=15))
    service.simulate_sessions(40)
    return service


def precision(service, **options):
    category = {image_id: path.split("/")[0] for path, image_id in service.ids().items()}
    return np.mean(
        [
            category[found] == category[query]
            for query in range(1, 61, 3)
            for found in service.search(image_id=query, limit=10, **options)
        ]
    )


def log_of(service):
    with service.installation.database.read() as connection:
        versions = serving_features(connection)
    return training_set(service.installation, versions)


@pytest.mark.both_databases
def test_a_new_version_ranks_better_everywhere_and_can_be_rolled_back(marked, start_service):
    replica = start_service()
    before, untrained = precision(replica), replica.post("search", image_id=1)
    assert marked.train(learner="lrml").items() >= {"version": 2, "status": "active"}.items()
    assert replica.get("status")["metric"] == {"version": 2, "learner": "lrml"}
    assert precision(replica) > before + 0.05
    assert replica.post("search", image_id=1, metric=1) == untrained

    marked.post("metrics/1/activate")
    marked.work()
    assert replica.post("search", image_id=1) == untrained
    assert [item["status"] for item in marked.get("metrics")["items"]] == ["inactive", "active"]


@pytest.mark.parametrize("body", [{}, {"learner": "lrml"}])
def test_too_little_feedback_is_rejected_and_changes_nothing(indexed, body):
    indexed.simulate_sessions(3)
    before = indexed.post("search", image_id=1)
    run = indexed.train(**body)
    assert run["status"] == "rejected"
    assert "little feedback" in run["reason"]
    assert indexed.post("search", image_id=1) == before
    assert indexed.send("POST", "metrics/2/activate").status_code == 409


@pytest.mark.parametrize("learner", ["no-such", "isomap"])
def test_a_learner_that_cannot_serve_is_refused(service, learner):
    assert service.send("POST", "metrics", json={"learner": learner}).status_code == 422


@pytest.mark.both_databases
def test_a_resized_copy_finds_its_original_first_whatever_the_metric(marked):
    marked.train(learner="lrml")
    for path, image_id in list(marked.ids().items())[::6]:
        category, seed = path.removesuffix(".jpg").split("/")
        picture(int(seed), category).resize((58, 39)).save(copy := io.BytesIO(), "JPEG")
        query = marked.upload(copy.getvalue(), path="uploads")
        assert marked.search(**query) == [image_id, *marked.search(image_id=image_id, limit=19)]


@pytest.mark.parametrize(("large_log", "expected"), [(1000, [3, 6, 9]), (2, [3, 8])])
def test_training_is_queued_after_enough_new_sessions(
    start_service, folder, monkeypatch, large_log, expected
):
    monkeypatch.setattr(training, "_LARGE_LOG", large_log)
    service = start_service(retrain_after=3)
    service.add_folder(folder)
    queued = []
    for query in range(1, 10):
        service.log_session(query, {12: True})
        if training.queue_if_due(service.installation):
            queued.append(query)
        service.work()
    assert queued == expected


def test_a_run_that_was_cut_short_is_resumed_but_not_for_ever(marked):
    for attempts, outcome in (1, "active"), (3, "failed"):
        version = marked.post("metrics", learner="lrml")["version"]
        with marked.installation.database.write() as connection:
            store.metrics.set_values(connection, version, status="training", attempts=attempts)
        marked.work()
        assert marked.get(f"metrics/{version}")["status"] == outcome
    assert marked.post("search", image_id=1)["metric"] == 2


@pytest.mark.both_databases
def test_excluded_sessions_keys_and_deleted_pictures_teach_nothing(indexed):
    key = indexed.post("keys", name="Vandal")
    indexed.log_session(1, {2: True, 3: True, 4: False})
    indexed.log_session(5, {6: True}, key["key"])
    indexed.call("PATCH", f"sessions/{indexed.log_session(7, {8: True})}", json={"excluded": True})
    indexed.call("PATCH", f"keys/{key['id']}", json={"excluded": True})
    indexed.call("DELETE", "images/3")
    log = log_of(indexed)
    [session] = log.sessions
    assert [list(log.ids[side]) for side in (session.relevant, session.irrelevant)] == [[2], [4]]


def test_retraining_after_an_exclusion_never_leaves_its_marks_live(indexed):
    key = indexed.post("keys", name="Vandal")
    indexed.simulate_sessions(12, key["key"])
    indexed.train(learner="lrml")
    indexed.call("PATCH", f"keys/{key['id']}", json={"excluded": True})
    assert "Version 2 rests on excluded marks" in indexed.train()["reason"]
    assert indexed.post("search", image_id=1)["metric"] == 1


def test_a_query_picture_from_outside_is_trained_on(indexed):
    query = indexed.upload(jpeg(9), path="uploads")
    indexed.post("sessions", query=query, judgements=[{"image_id": 1, "relevant": True}])
    log = log_of(indexed)
    indexed.upload(jpeg(9))
    as_a_member = log_of(indexed).features["classic"][12]
    np.testing.assert_allclose(log.features["classic"][log.sessions[0].query], as_a_member)
