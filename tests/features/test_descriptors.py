"""Each descriptor of the EMGMML paper, on pictures whose answer is known."""

import numpy as np
import pytest
from skimage import data

from lookalike.features import FEATURES, colour_histogram, gist, glcm, lbp, phog
from lookalike.features.feature import ModelSource


def in_colour(gray):
    return np.dstack([gray.astype(np.uint8)] * 3)


def upright_stripes(side, cycles_per_pixel):
    wave = 128 + 100 * np.cos(2 * np.pi * cycles_per_pixel * np.arange(side))
    return in_colour(np.tile(wave, (side, 1)))


def test_the_histogram_of_one_colour_has_one_bin_in_each_channel():
    shares = colour_histogram.describe(np.full((20, 30, 3), (10, 20, 30), dtype=np.uint8)) ** 2
    assert shares[[10, 256 + 20, 512 + 30]] == pytest.approx(1 / 3)


def test_glcm_sees_contrast_across_stripes_and_none_along_them():
    contrast, correlation, _, homogeneity = glcm.describe(upright_stripes(128, 0.5)).reshape(4, 4)
    assert contrast == pytest.approx([13**2, 13**2, 0, 13**2])
    assert correlation == pytest.approx([-1, -1, 1, -1])
    assert homogeneity[2] == pytest.approx(1)


def test_lbp_sees_two_patterns_in_fine_stripes():
    shares = lbp.describe(upright_stripes(128, 0.5)) ** 2
    assert np.sort(shares)[-2:] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("scale", "cycles_per_pixel"), [(0, 0.3), (1, 0.15), (2, 0.075), (3, 0.0375)]
)
def test_gist_finds_the_scale_and_orientation_of_stripes(scale, cycles_per_pixel):
    stripes = upright_stripes(112, cycles_per_pixel)
    for pixels, orientation in ((stripes, 0), (stripes.transpose(1, 0, 2), 4)):
        energy = gist.describe(pixels).reshape(4, 8, 16).sum(axis=2)
        assert energy[scale, orientation] == energy.max()


def test_gist_finds_where_the_texture_is():
    pixels = np.full((112, 112, 3), 128, dtype=np.uint8)
    pixels[:28, 84:] = upright_stripes(28, 0.3)
    assert gist.describe(pixels).reshape(32, 16).sum(axis=0).argmax() == 3


def test_phog_finds_where_an_edge_is_and_how_it_lies():
    gray = np.zeros((160, 160))
    gray[30:] = 255
    shares = phog.describe(in_colour(gray)) ** 2
    assert shares[4] == pytest.approx(1 / 4)
    assert shares[-512:].reshape(8, 8, 8)[1, :, 4] == pytest.approx([1 / 32] * 8, abs=0.002)


@pytest.mark.parametrize("name", ["sift", "dense-sift", "orb", "geometric-blur"])
def test_a_bag_of_words_matches_other_parts_of_the_same_texture(name):
    textures = [in_colour(texture) for texture in (data.brick(), data.gravel(), data.page())]
    extract = FEATURES[name].load(ModelSource())
    tops = extract([texture[: len(texture) // 2] for texture in textures])
    bottoms = extract([texture[len(texture) // 2 :] for texture in textures])
    assert (tops @ bottoms.T).argmax(axis=1).tolist() == [0, 1, 2]
