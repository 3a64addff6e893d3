import pytest

from tests.support.pictures import jpeg

pytestmark = pytest.mark.both_databases


def marks_of(service, session):
    judgements = service.get(f"sessions/{session}")["judgements"]
    return {mark["image_id"]: mark["relevant"] for mark in judgements}


def test_marks_are_set_changed_and_taken_back(indexed):
    session = indexed.log_session(1, {2: True, 3: False})
    indexed.call("PUT", f"sessions/{session}/judgements/3", json={"relevant": True})
    indexed.call("PUT", f"sessions/{session}/judgements/4", json={"relevant": False})
    indexed.call("DELETE", f"sessions/{session}/judgements/2")
    assert marks_of(indexed, session) == {3: True, 4: False}


def test_a_session_keeps_its_query_and_what_was_shown(indexed):
    query = indexed.upload(jpeg(9), path="uploads")
    context = {"query": query, "shown": [3, 2], "filter": {"folder": "across"}, "metric": 1}
    session = indexed.get(f"sessions/{indexed.post('sessions', **context)['id']}")
    assert session.items() >= (context | {"contributor": "admin"}).items()
    assert indexed.send("GET", session["query_thumbnail_url"].removeprefix("/api/v1/")).is_success


def test_a_bad_session_stores_nothing(indexed):
    for marks, status in ([(2, True), (999, True)], 404), ([(2, True), (2, False)], 422):
        judgements = [{"image_id": image_id, "relevant": mark} for image_id, mark in marks]
        body = {"query": {"image_id": 1}, "judgements": judgements}
        assert indexed.send("POST", "sessions", json=body).status_code == status
    assert indexed.get("status")["sessions"] == 0


def test_others_may_read_a_session_but_not_change_or_list_it(indexed):
    owner, other = indexed.new_key("Owner"), indexed.new_key("Other")
    session = indexed.log_session(1, {2: True}, owner)
    path = f"sessions/{session}"
    assert indexed.call("GET", path, key=other)["editable"] is False
    for method, part, body in [
        ("PUT", "judgements/2", {"relevant": False}),
        ("DELETE", "judgements/2", None),
        ("PUT", "shown", {"shown": []}),
    ]:
        assert indexed.send(method, f"{path}/{part}", json=body, key=other).status_code == 403
    assert marks_of(indexed, session) == {2: True}
    assert indexed.call("GET", "sessions", key=other)["items"] == []
    assert indexed.send("GET", "sessions?everyone=true", key=other).status_code == 403
    assert [item["id"] for item in indexed.get("sessions", everyone=True)["items"]] == [session]


def test_sessions_are_listed_newest_first_in_pages(indexed):
    logged = [indexed.log_session(query, {12: True}) for query in (1, 2, 3)]
    first = indexed.get("sessions", limit=2)
    second = indexed.get("sessions", limit=2, cursor=first["next"])
    assert [item["id"] for item in first["items"] + second["items"]] == logged[::-1]
    assert second["next"] is None
