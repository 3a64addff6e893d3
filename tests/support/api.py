"""Using the REST API as its users do."""

import time

ADMIN_KEY = "the-admin-key-of-the-tests"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def wait_for(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class Api:
    """Calls under /api/v1 with the admin key. They must succeed, and give their JSON.

    For anything else, `http` is the client itself, which sends no key.
    """

    def __init__(self, http):
        self.http = http

    def send(self, method, path, key=ADMIN_KEY, **options):
        """The response, whatever its status."""
        headers = (bearer(key) if key else {}) | options.pop("headers", {})
        return self.http.request(method, f"/api/v1/{path}", headers=headers, **options)

    def call(self, method, path, **options):
        response = self.send(method, path, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path, /, **parameters):
        return self.call("GET", path, params=parameters)

    def post(self, path, /, **body):
        return self.call("POST", path, json=body)

    def upload(self, content, name="upload.jpg", path="images"):
        return self.call("POST", path, files={"file": (name, content)})

    def new_key(self, name="Reading room", role="searcher"):
        return self.post("keys", name=name, role=role)["key"]

    def ids(self, **wanted):
        """Picture ids by path."""
        return {
            item["path"]: item["id"] for item in self.get("images", limit=1000, **wanted)["items"]
        }

    def search(self, **body):
        """The ids found."""
        return [result["id"] for result in self.post("search", **body)["results"]]

    def log_session(self, query_id, marks, key=ADMIN_KEY):
        judgements = [{"image_id": image_id, "relevant": marks[image_id]} for image_id in marks]
        body = {"query": {"image_id": query_id}, "judgements": judgements}
        return self.call("POST", "sessions", json=body, key=key)["id"]

    def simulate_sessions(self, count, key=ADMIN_KEY):
        """Simulated users, who find relevant what lies in the query's subfolder."""
        category = {image_id: path.split("/")[0] for path, image_id in self.ids().items()}
        for query_id in sorted(category, key=lambda image_id: image_id * 7919 % 101)[:count]:
            shown = self.search(image_id=query_id)
            marks = {found: category[found] == category[query_id] for found in shown}
            self.log_session(query_id, marks, key)
