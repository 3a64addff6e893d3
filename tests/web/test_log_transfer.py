import json

import pytest

from tests.support.pictures import jpeg


def exported(service):
    return service.send("GET", "exports/feedback").content


def imported(service, log):
    report = service.upload(log, path="imports/feedback")
    return {name: value for name, value in report.items() if value}


def described(service):
    """The log without the numbers that differ between installations."""
    paths = {key: path for path, key in service.ids().items()}
    return {
        session["id"]: {
            "query": [paths.get(value, value) for value in session["query"].values()],
            "marks": {(m["path"], m["relevant"], m["marked_at"]) for m in session["judgements"]},
            "shown": [paths[key] for key in session["shown"]],
            **{name: session[name] for name in ("contributor", "excluded", "filter", "created_at")},
        }
        for session in service.get("sessions", everyone=True, limit=100)["items"]
    }


@pytest.fixture
def source(start_service, folder, tmp_path):
    """Another installation, in which the same pictures have other ids."""
    other = start_service(data_dir=tmp_path / "other", database_url=None)
    other.upload(jpeg(70))
    other.add_folder(folder)
    return other


@pytest.mark.both_databases
def test_a_log_moves_whole_and_only_once(source, indexed):
    source.call("DELETE", "images/1")
    source.simulate_sessions(10, key=source.new_key("Reading room"))
    vandal = source.post("keys", name="Reading room")
    source.log_session(2, {3: False}, key=vandal["key"])
    source.call("PATCH", f"keys/{vandal['id']}", json={"excluded": True})
    source.call("PATCH", f"sessions/{source.log_session(2, {4: True})}", json={"excluded": True})
    upload_id = source.upload(jpeg(71), path="uploads")["upload_id"]
    marks = [{"image_id": 5, "relevant": True}]
    for query in ({"upload_id": upload_id}, {"text": "a\u2028crane"}):
        source.post("sessions", query=query, judgements=marks, shown=[6, 5], filter={"folder": "a"})

    log = exported(source)
    assert imported(indexed, log)["added"] == 14
    assert imported(indexed, log + log)["unchanged"] == 28
    assert imported(source, exported(indexed)) == {"unchanged": 14}
    assert described(indexed) == described(source)

    thumbnail = f"uploads/{upload_id}/thumbnail"
    assert indexed.send("GET", thumbnail).content == source.send("GET", thumbnail).content
    keys = [(k["sessions"], k["excluded"], k["revoked"]) for k in indexed.get("keys")["items"]]
    assert keys == [(0, False, False), (10, False, True), (1, True, True), (3, False, True)]
    assert indexed.train(learner="lrml")["sessions"] == source.train(learner="lrml")["sessions"]
    assert len(source.get("keys")["items"]) == 3


@pytest.mark.both_databases
def test_what_matched_nothing_is_reported_and_taken_in_later(source, indexed):
    partly = source.log_session(1, {2: True})
    source.log_session(2, {1: True, 3: False})
    source.log_session(3, {1: False})
    report = imported(indexed, log := exported(source))
    assert report.pop("unmatched_sha256") == [json.loads(log.splitlines()[0])["query"]["sha256"]]
    assert report == {"added": 2, "skipped": 1, "unmatched_marks": 2, "unmatched_pictures": 1}
    assert indexed.get(f"sessions/{partly}")["query"] == {}
    assert imported(source, exported(indexed)) == {"unchanged": 2}

    indexed.upload(jpeg(70))
    assert imported(indexed, log) == {"added": 1, "updated": 2}
    assert described(indexed) == described(source)


def test_the_later_state_wins_and_an_exclusion_holds(source, indexed):
    session = source.log_session(2, {3: True, 4: True})
    imported(indexed, earlier := exported(source))
    indexed.call("PATCH", f"sessions/{session}", json={"excluded": True})
    source.call("DELETE", f"sessions/{session}/judgements/4")

    assert imported(indexed, exported(source)) == {"updated": 1}
    assert imported(indexed, earlier) == {"unchanged": 1}
    assert described(indexed) == {session: described(source)[session] | {"excluded": True}}


def test_a_picture_is_found_after_its_metadata_was_rewritten(source, service, folder):
    source.log_session(2, {3: True})
    (folder / "across/1.jpg").write_bytes(jpeg(1, comment="A caption"))
    source.rescan()
    service.add_folder(folder)
    assert imported(service, exported(source)) == {"added": 1}
    assert described(service) == described(source)


def test_a_bad_file_changes_nothing(source, indexed):
    source.log_session(2, {3: True})
    good = exported(source)
    upload = {"id": "a", "sha256": "0" * 64, "preview": "AAAA"}
    for tail, message in [
        (good[:90], "Line 301: this is not a session"),
        (good.replace(b"true", b'"yes"'), "Line 301: judgements.0.relevant"),
        (good.replace(b'"format":1', b'"format":2'), "Line 301: format"),
        (json.dumps(json.loads(good) | {"query": {"upload": upload}}).encode(), "whole RGB JPEG"),
        (b"\xff", "not utf-8 text"),
    ]:
        answer = indexed.send("POST", "imports/feedback", files={"file": good * 300 + tail})
        assert message in answer.json()["detail"]
    assert indexed.get("status")["sessions"] == 0
    assert imported(indexed, b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n\r\n")) == {"added": 1}
