import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from benchmarks import edits
from benchmarks.edits import saved
from lookalike.duplicates.resized import likely_hashes, original_among, perceptual_hash
from lookalike.duplicates.verification import copies_among, locate
from lookalike.imaging.preview import make_preview
from tests.support.copies import photo

PHOTOS = ["astronaut.png", "chelsea.png", "brick.png", "page.png"]


def preview(content):
    return make_preview(io.BytesIO(content)).jpeg


def verdicts(*files):
    """Asked from either side."""
    first, second = map(preview, files)
    return {bool(list(copies_among(a, {1: b}))) for a, b in ((first, second), (second, first))}


@pytest.mark.parametrize("edit", edits.COPIES)
@pytest.mark.parametrize(("seed", "name"), list(enumerate(PHOTOS)))
def test_an_edited_copy_is_one(edit, seed, name):
    assert verdicts(saved(photo(name)), edit(photo(name), np.random.default_rng(seed))) == {True}


def test_a_copy_may_be_squeezed_enlarged_or_cut_square():
    cat = photo("chelsea.png")
    square = ImageOps.fit(cat, (200, 200))
    for copy in (cat.resize((224, 224)), ImageOps.scale(cat, 2.5), square):
        assert verdicts(saved(cat), saved(copy)) == {True}


@pytest.mark.parametrize("burst", edits.BURSTS)
@pytest.mark.parametrize(("seed", "name"), list(enumerate(PHOTOS[:2])))
def test_the_next_frame_is_no_copy(burst, seed, name):
    assert verdicts(*burst(photo(name), np.random.default_rng(seed))) == {False}


def test_a_frame_that_only_pans_is_no_copy():
    cat = photo("chelsea.png")
    left, right = cat.crop((0, 0, 300, 200)), cat.crop((8, 0, 308, 200))
    assert verdicts(saved(left), saved(right)) == {False}


def test_a_stereo_pair_is_no_copy():
    left, right = photo("motorcycle_left.png"), photo("motorcycle_right.png")
    assert verdicts(saved(left), saved(right)) == {False}


def test_a_form_differs_from_another_by_one_field_and_not_from_its_copy():
    rng = np.random.default_rng(0)
    page, another = edits.form(rng, filled=1), edits.form(rng, filled=1)
    assert verdicts(saved(page), saved(another)) == {False}
    assert verdicts(saved(page), edits.combined(page, rng)) == {True}


def test_a_resized_form_is_taken_for_its_own_page_and_no_other():
    rng = np.random.default_rng(0)
    page, another = edits.form(rng, filled=1), edits.form(rng, filled=1)
    previews = {1: preview(saved(another)), 2: preview(saved(page))}
    copy = preview(saved(page.reduce(2)))
    assert perceptual_hash(previews[2]) in likely_hashes(copy)
    assert original_among(copy, previews) == 2
    assert original_among(copy, {1: previews[1]}) is None


def test_a_product_in_another_colour_is_no_copy():
    cup = photo("coffee.png")
    light, blue, red = cup.convert("YCbCr").split()
    blue = blue.copy()
    ImageDraw.Draw(blue).rectangle((110, 70, 170, 130), 150)
    dyed = Image.merge("YCbCr", (light, blue, red)).convert("RGB")
    for other in (dyed, cup.convert("L"), ImageEnhance.Brightness(cup).enhance(0.75)):
        assert verdicts(saved(cup), saved(other)) == {False}


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (200, 150)])
def test_blank_pictures_show_nothing_to_call_a_copy(size):
    blank = Image.new("RGB", size, "ivory")
    assert verdicts(saved(blank), saved(blank, 60)) == {False}


def test_a_sliver_can_be_compared():
    sliver = photo("chelsea.png").resize((1000, 2))
    assert verdicts(saved(sliver), saved(ImageOps.mirror(sliver))) == {False}


@pytest.mark.parametrize("seed", range(3))
def test_a_crop_is_located_to_a_fraction_of_a_pixel(seed):
    whole = photo("astronaut.png")
    box = np.random.default_rng(seed).integers(0, 40, 4) + np.array([0, 0, 280, 280])
    found = locate(preview(saved(whole)), preview(saved(whole.crop(box.tolist()))))
    assert found * 320 == pytest.approx(box, abs=0.2)
