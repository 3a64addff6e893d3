import numpy as np
import pytest

from lookalike.features.classic import colour_moments, edge_directions, wavelet_entropies


def test_the_moments_of_one_colour_are_its_hue_saturation_and_value():
    dark_green = np.full((8, 8, 3), (0, 102, 0), dtype=np.uint8)
    assert colour_moments(dark_green) == pytest.approx([1 / 3, 0, 0, 1, 0, 0, 0.4, 0, 0], abs=0.005)


@pytest.mark.parametrize("white", [0.25, 0.5, 0.75])
def test_the_moments_of_black_and_white_are_those_of_a_coin_toss(white):
    pixels = np.zeros((8, 8, 3), dtype=np.uint8)
    pixels[: int(8 * white)] = 255
    variance = white * (1 - white)
    expected = [white, np.sqrt(variance), np.cbrt(variance * (1 - 2 * white))]
    assert colour_moments(pixels) == pytest.approx([0] * 6 + expected)


@pytest.mark.parametrize("direction", range(18))
def test_a_straight_edge_falls_in_the_bin_of_its_direction(direction):
    down, across = np.mgrid[-50:50, -50:50]
    angle = np.radians(20 * direction)
    past_the_edge = across * np.cos(angle) + down * np.sin(angle)
    shares = edge_directions((128 + 100 * np.tanh(past_the_edge)).astype(np.uint8))
    assert shares[direction] > 0.9
    assert shares.sum() == pytest.approx(1)


def test_a_flat_picture_has_no_edges_and_no_texture():
    flat = np.full((64, 64), 200, dtype=np.uint8)
    assert not edge_directions(flat).any()
    assert not wavelet_entropies(flat).any()


def test_stripes_have_entropy_in_their_own_orientation_only():
    level_stripes = (
        np.random.default_rng(0).integers(256, size=(64, 1), dtype=np.uint8).repeat(64, 1)
    )
    for stripes, orientation in ((level_stripes, 0), (level_stripes.T, 1)):
        by_level = wavelet_entropies(stripes).reshape(3, 3)
        assert (by_level[:, orientation] > 2).all()
        assert not np.delete(by_level, orientation, axis=1).any()


def test_white_noise_has_the_entropy_of_a_half_normal_in_every_band():
    deviation = 10
    noise = np.random.default_rng(0).normal(128, deviation, (512, 512)).round().astype(np.uint8)
    expected = np.log2(np.pi * np.e * deviation**2 / 2) / 2
    assert wavelet_entropies(noise) == pytest.approx([expected] * 9, abs=0.08)
