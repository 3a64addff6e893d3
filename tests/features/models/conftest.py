import pytest
from PIL import Image

from lookalike.features import FEATURES
from lookalike.features.models import graph_cache
from tests.features.models.photos import PHOTOS, previewed
from tests.support.require import load_or_skip


@pytest.fixture(scope="session")
def dinov2():
    return load_or_skip(FEATURES["dinov2"].load)


@pytest.fixture(scope="session")
def siglip2():
    return load_or_skip(FEATURES["siglip2"].load)


@pytest.fixture(scope="session")
def previews():
    return [previewed(Image.fromarray(photo())) for photo in PHOTOS.values()]


@pytest.fixture
def graphs(tmp_path, monkeypatch):
    """An empty graph cache, in place of the developer's."""
    monkeypatch.setattr(graph_cache, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache" / "graphs"
