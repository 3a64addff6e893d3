from dataclasses import replace

import numpy as np
import pytest

from lookalike.features import FEATURES
from lookalike.workflows.vector_cache import VectorCache

VECTORS = np.ones((1, 36), dtype=np.float32)


@pytest.fixture
def picture(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (path := tmp_path / "a.jpg").write_bytes(b"one")
    VectorCache(tmp_path, [path]).write("classic", (VECTORS, np.array([""])))
    return path


def read(picture):
    return VectorCache(picture.parent, [picture]).read("classic")


def test_vectors_are_kept_until_a_file_changes(picture):
    np.testing.assert_array_equal(read(picture)[0], VECTORS)
    picture.write_bytes(b"another")
    assert read(picture) is None


def test_a_new_version_of_the_feature_is_computed_again(picture, monkeypatch):
    monkeypatch.setitem(FEATURES, "classic", replace(FEATURES["classic"], version=-1))
    assert read(picture) is None


@pytest.mark.parametrize("size", [0, 2, 100])
def test_a_cache_file_that_was_cut_short_is_ignored(picture, size):
    (kept,) = picture.parent.rglob("classic.npz")
    kept.write_bytes(kept.read_bytes()[:size])
    assert read(picture) is None


def test_a_cache_that_cannot_be_written_is_no_failure(picture, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(picture))
    VectorCache(picture.parent, [picture]).write("classic", (VECTORS, np.array([""])))
    assert read(picture) is None
