"""Getting weights, from a stand-in for the hub or from the user's own folder."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save

from lookalike.errors import UnavailableError
from lookalike.features import FEATURES
from lookalike.features.feature import ModelSource
from lookalike.features.models.download import find_files

CONTENT = b"weights" * 1000
DINOV2 = "facebook/dinov2-small", ["model.safetensors"]


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"1234"')
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def point_at(tmp_path, monkeypatch):
    """Gives the hub's client an empty cache, and another address."""

    def point(address):
        endpoint = "http://{}:{}".format(*address)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)

    return point


@pytest.fixture
def hub(point_at):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.status = [], 200
        point_at(server.server_address)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_reports_its_progress_and_happens_once(hub):
    progress = []
    source = ModelSource(on_download=lambda *counts: progress.append(counts))
    [path] = find_files(*DINOV2, source)
    assert path.read_bytes() == CONTENT
    assert progress[-1] == (len(CONTENT), len(CONTENT))
    assert set(hub.requests) == {"/facebook/dinov2-small/resolve/main/model.safetensors"}

    hub.requests.clear()
    assert find_files(*DINOV2, source) == [path]
    assert not hub.requests


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_refusal_is_explained_and_not_retried(hub, status):
    hub.status = status
    with pytest.raises(UnavailableError, match=f"dinov2-small: .*{status}.*LOOKALIKE_MODEL_DIR"):
        FEATURES["dinov2"].load(ModelSource())
    assert len(hub.requests) == 1


def test_with_no_network_the_error_says_how_to_supply_a_copy(point_at):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        point_at(not_listening.getsockname())
        with pytest.raises(UnavailableError) as raised:
            FEATURES["siglip2"].load_text(ModelSource())
    for part in ("refused", "model.safetensors and tokenizer.json", "LOOKALIKE_MODEL_DIR"):
        assert part in str(raised.value)


def test_a_folder_without_the_model_is_named_and_nothing_is_downloaded(hub, tmp_path):
    with pytest.raises(UnavailableError) as raised:
        FEATURES["dinov2"].load(ModelSource(tmp_path))
    assert str(tmp_path / "dinov2-small") in str(raised.value)
    assert not hub.requests


@pytest.mark.parametrize(
    "content",
    [b"", b"version https://git-lfs.github.com/spec/v1\n", save({"weight": np.ones(3)})],
    ids=["empty", "a Git LFS pointer", "another model"],
)
def test_unusable_weights_are_named(tmp_path, graphs, content):
    (tmp_path / "dinov2-small").mkdir()
    (tmp_path / "dinov2-small" / "model.safetensors").write_bytes(content)
    with pytest.raises(UnavailableError, match=r"model\.safetensors is damaged"):
        FEATURES["dinov2"].load(ModelSource(tmp_path))


def test_a_local_copy_gives_the_same_vectors(dinov2, previews, tmp_path, graphs, request):
    [published] = find_files(*DINOV2, ModelSource())
    (tmp_path / "dinov2-small").mkdir()
    published.copy_into(tmp_path / "dinov2-small")
    hub = request.getfixturevalue("hub")
    extract = FEATURES["dinov2"].load(ModelSource(tmp_path))
    assert np.array_equal(extract(previews), dinov2(previews))
    assert not hub.requests
