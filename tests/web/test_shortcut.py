import json

import pytest

from lookalike.web.api import search
from tests.support.api import ADMIN_KEY


@pytest.mark.parametrize("marks", [{}, {"relevant": [4], "irrelevant": [7], "offset": 2}])
def test_it_answers_as_the_route_does(indexed, marks, monkeypatch):
    body = {"image_id": 1, **marks}
    # The shortcut leaves any other spelling of the scheme to the route.
    routed = indexed.send(
        "POST", "search", json=body, headers={"Authorization": f"bearer {ADMIN_KEY}"}
    )
    monkeypatch.delattr(search, "rank")
    quick = indexed.send("POST", "search", json=body)
    assert quick.json()["results"]
    assert (quick.content, quick.headers) == (routed.content, routed.headers)


def test_a_revoked_key_and_a_deleted_picture_show_at_once(indexed, start_service):
    other_process = start_service()
    key = indexed.post("keys", name="Kiosk", role="searcher")

    def ask():
        return indexed.send("POST", "search", json={"image_id": 1}, key=key["key"])

    ask()
    nearest = ask().json()["results"][0]
    other_process.call("DELETE", f"images/{nearest['id']}")
    assert nearest["path"] not in ask().text
    other_process.call("DELETE", f"keys/{key['id']}")
    assert ask().status_code == 401


@pytest.mark.parametrize(
    ("body", "status"),
    [({"image_id": 999}, 404), ({"image_id": True}, 422), ({"image_id": 1, "limt": 1}, 422)],
)
def test_it_leaves_failures_to_the_route(indexed, body, status):
    indexed.search(image_id=1)
    headers = {"Content-Type": "application/json"}
    assert (
        indexed.send("POST", "search", content=json.dumps(body), headers=headers).status_code
        == status
    )
