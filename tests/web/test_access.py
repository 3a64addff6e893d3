import re

import pytest
from fastapi.routing import iter_route_contexts

from lookalike.web.guard import MAX_JSON_BYTES, MAX_UPLOAD_BYTES
from lookalike.web.pages import PAGES
from lookalike.web.throttle import WRITES_A_MINUTE
from tests.support.api import ADMIN_KEY

# Any route that is not listed must be closed to all but admins.
FOR_ANYONE = {
    "GET /healthz",
    "GET /readyz",
    "GET /openapi.json",
    "GET /docs",
    "GET /sign-in",
    "POST sign-in",
    "POST sign-out",
}
FOR_SEARCHERS = {
    "GET /",
    "GET /history",
    "GET /explore",
    "GET /metrics",
    "GET status",
    "POST search",
    "POST search/upload",
    "GET images",
    "GET images/1",
    "GET images/1/thumbnail",
    "GET images/1/view",
    "GET images/1/original",
    "GET subfolders",
    "GET fields",
    "POST uploads",
    "POST uploads/crops",
    "GET uploads/1/thumbnail",
    "GET sessions",
    "POST sessions",
    "GET sessions/1",
    "PUT sessions/1/judgements/1",
    "DELETE sessions/1/judgements/1",
    "PUT sessions/1/shown",
    "GET metrics",
    "GET metrics/1",
    "GET catalogue",
    "GET catalogue/1",
    "POST exports/csv",
    "POST exports/zip",
    "GET clusterings",
    "GET clusterings/latest",
    "GET clusterings/1",
    "GET clusterings/1/map",
    "GET clusters/1",
}


def admitted(service, key):
    """The routes that do not turn this caller away."""
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    calls = set()
    for route in iter_route_contexts(service.http.app.routes):
        path = re.sub(r"\{.*?\}", "1", route.path or "")
        for method in (route.methods or set()) - {"HEAD"}:
            status = service.http.request(method, path, headers=headers).status_code
            assert status < 500
            calls.add((f"{method} {path.removeprefix('/api/v1/')}", status not in {401, 403}))
    return {call for call, got_in in calls if got_in}, {call for call, _ in calls}


@pytest.mark.parametrize("public", [False, True])
def test_every_route_admits_only_its_audience(start_service, public):
    service = start_service(public=public)
    assert admitted(service, None)[0] == FOR_ANYONE | (FOR_SEARCHERS if public else set())
    assert admitted(service, "a guess")[0] <= FOR_ANYONE
    assert admitted(service, service.new_key())[0] == FOR_ANYONE | FOR_SEARCHERS
    got_in, every_call = admitted(service, ADMIN_KEY)
    assert got_in == every_call


@pytest.mark.both_databases
def test_a_revoked_key_stops_working_at_once_in_every_process(start_service):
    service, replica = start_service(), start_service()
    key = service.post("keys", name="Intern")
    replica.call("POST", "sign-in", key=None, json={"key": key["key"]})
    assert replica.send("GET", "status", key=None).status_code == 200
    service.call("DELETE", f"keys/{key['id']}")
    assert replica.send("GET", "status", key=key["key"]).status_code == 401
    assert replica.send("GET", "status", key=None).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, 202),
        ({"Origin": "http://testserver"}, 202),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_the_cookie_works_only_from_our_own_pages(service, headers, status):
    signing_in = service.send("POST", "sign-in", key=None, json={"key": ADMIN_KEY})
    assert "httponly" in signing_in.headers["set-cookie"].lower()
    assert service.send("POST", "metrics", key=None, json={}, headers=headers).status_code == status
    service.call("POST", "sign-out", key=None)
    assert service.send("GET", "status", key=None).status_code == 401


def test_visitors_own_their_sessions_by_cookie(start_service, folder):
    visitor, stranger = start_service(public=True), start_service(public=True)
    visitor.add_folder(folder)
    mark = f"sessions/{visitor.log_session(1, {2: True}, key=None)}/judgements/2"
    assert stranger.send("DELETE", mark, key=None).status_code == 403
    assert visitor.send("DELETE", mark, key=None).status_code == 204


def test_anonymous_writes_are_limited_but_searches_and_keys_are_not(start_service, folder):
    service = start_service(public=True)
    service.add_folder(folder)
    statuses = [
        service.send("POST", "uploads/crops", key=None).status_code
        for _ in range(WRITES_A_MINUTE // 10 + 1)
    ]
    assert statuses[-2:] == [422, 429]
    assert service.send("POST", "search", key=None, json={"image_id": 1}).status_code == 200
    assert service.send("POST", "uploads/crops").status_code == 422


def test_a_body_is_not_read_without_a_key_or_past_the_limit(service):
    def never_read():
        pytest.fail("the body was read")
        yield b""

    def status(path, length, key):
        headers = {"Content-Length": str(length), "Content-Type": "multipart/form-data; boundary=b"}
        return service.send("POST", path, key, content=never_read(), headers=headers).status_code

    assert status("images", 10, None) == 401
    assert status("images", MAX_UPLOAD_BYTES + 1, ADMIN_KEY) == 413
    assert status("sessions", MAX_JSON_BYTES + 1, ADMIN_KEY) == 413
    chunked = iter([b" " * (MAX_JSON_BYTES + 1)])
    assert service.send("POST", "sessions", content=chunked).status_code == 413


def test_pages_run_only_our_own_scripts(service):
    for path in PAGES:
        page = service.http.get(path, headers={"Authorization": f"Bearer {ADMIN_KEY}"})
        assert "default-src 'self'" in page.headers["content-security-policy"]
        assert "unsafe" not in page.headers["content-security-policy"]
        assert not re.search(r"""(src|href)=["'](https?:)?//""", page.text)
