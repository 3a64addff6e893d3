"""The real models put pictures and words where a person would."""

import numpy as np
import pytest
from PIL import Image, ImageOps

from lookalike.features import FEATURES
from lookalike.features.feature import ModelSource
from tests.features.models.photos import PHOTOS, previewed

WORDS = {
    "English": ["an astronaut", "a cat", "a cup of coffee", "a rocket on its launch pad"],
    "German": ["eine Astronautin", "eine Katze", "eine Tasse Kaffee", "eine Rakete"],
    "Spanish": ["una astronauta", "un gato", "una taza de café", "un cohete"],
    "Russian": ["женщина-космонавт", "кошка", "чашка кофе", "ракета"],
    "Japanese": ["宇宙飛行士", "猫", "コーヒー", "ロケット"],
}


@pytest.fixture(scope="module")
def encode(siglip2):
    return FEATURES["siglip2"].load_text(ModelSource())


@pytest.fixture(scope="module")
def pictures(siglip2, previews):
    return siglip2(previews)


@pytest.mark.parametrize("model", ["dinov2", "siglip2"])
def test_a_mirrored_gray_copy_is_still_the_same_subject(model, previews, request):
    extract = request.getfixturevalue(model)
    copies = [previewed(ImageOps.mirror(Image.fromarray(p).convert("L"))) for p in previews]
    cosines = extract(copies) @ extract(previews).T
    others = cosines[~np.eye(len(previews), dtype=bool)]
    assert cosines.diagonal().min() > others.max() + 0.1


@pytest.mark.parametrize("language", WORDS)
def test_words_find_their_picture(language, encode, pictures):
    cosines = np.array([encode(words) for words in WORDS[language]]) @ pictures.T
    assert cosines.argmax(axis=1).tolist() == list(range(len(PHOTOS)))


def test_case_and_spacing_do_not_matter(encode):
    assert np.array_equal(encode("  A Cup\tof\nCOFFEE "), encode("a cup of coffee"))


@pytest.mark.parametrize("text", ["", "\ud800", "\0", "<eos><pad>", "🐈"], ids=ascii)
def test_odd_text_gets_a_unit_vector(encode, text):
    assert encode(text).shape == (FEATURES["siglip2"].dimensions,)
    assert np.linalg.norm(encode(text)) == pytest.approx(1, abs=1e-4)


def test_long_text_is_read_from_its_start(encode):
    start = "a cat with green eyes " * 20
    assert np.array_equal(encode(start + "rocket " * 100_000), encode(start))
