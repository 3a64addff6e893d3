"""The contract that every entry of the registry keeps."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from skimage import data

from lookalike.features import FEATURES
from tests.features.models.photos import PHOTOS, previewed
from tests.support.require import load_or_skip


@pytest.fixture(scope="module")
def previews():
    return [previewed(Image.fromarray(photo())) for photo in PHOTOS.values()]


@pytest.fixture(scope="module", params=FEATURES)
def feature(request):
    return FEATURES[request.param]


@pytest.fixture(scope="module")
def extract(feature):
    return load_or_skip(feature.load)


@pytest.fixture(scope="module")
def vectors(extract, previews):
    return extract(previews)


def is_unit_length(vectors):
    return np.isclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)


def test_one_row_of_the_declared_width_for_each_picture(feature, vectors):
    assert (vectors.shape, vectors.dtype) == ((len(PHOTOS), feature.dimensions), np.float32)
    assert not feature.parts or sum(feature.parts) == feature.dimensions


def test_odd_pictures_get_finite_rows_of_the_same_kind(extract, vectors):
    odd = [Image.fromarray(data.coffee()).resize(size) for size in ((1, 1), (3, 2000), (2000, 1))]
    odd += [Image.new("RGB", (320, 240), colour) for colour in ("black", "white", "red")]
    rows = extract([previewed(image) for image in odd])
    assert np.isfinite(rows).all()
    # Learners compare unit rows by cosine and standardise others, so it must be all or none.
    assert is_unit_length(rows).all() == is_unit_length(vectors).all()


def test_a_row_depends_on_neither_its_batch_nor_its_thread(extract, previews, vectors):
    with ThreadPoolExecutor(2) as pool:
        alone = np.vstack(list(pool.map(lambda pixels: extract([pixels]), previews)))
    # A model's low-precision sums may be ordered differently in a batch.
    assert np.linalg.norm(alone - vectors, axis=1).max() < 0.03
    assert np.array_equal(extract(previews), vectors)


def test_a_smaller_copy_is_nearest_to_its_original(extract, vectors):
    copies = extract([previewed(Image.fromarray(photo()).reduce(2)) for photo in PHOTOS.values()])
    scale = 1 if is_unit_length(vectors).all() else vectors.std(axis=0)
    distances = np.linalg.norm((copies[:, None] - vectors) / scale, axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(len(PHOTOS)))


@pytest.mark.parametrize(
    ("work", "unwanted"),
    [
        ("", "cv2 pywt scipy skimage sklearn openvino huggingface_hub"),
        (
            "import lookalike.imaging.preview, numpy;"
            "FEATURES['classic'].load(None)([numpy.zeros((9, 9, 3), 'uint8')])",
            "scipy skimage sklearn openvino huggingface_hub",
        ),
    ],
    ids=["the registry", "classic"],
)
def test_no_library_is_loaded_before_it_is_needed(work, unwanted):
    program = f"import sys\nfrom lookalike.features import FEATURES\n{work}\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert not set(loaded.split()) & set(unwanted.split())
