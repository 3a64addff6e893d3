"""Generated pictures whose category shows in their stripes, under colours that mislead."""

import io

import numpy as np
from PIL import Image

ANGLES = {"across": 0, "rising": 45, "upright": 90, "falling": 135}


def picture(seed, category="across", size=(96, 64)):
    rng = np.random.default_rng([seed, ANGLES[category]])
    angle = np.radians(ANGLES[category] + rng.normal(0, 9))
    down, across = np.mgrid[: size[1], : size[0]] / max(size)
    wave = np.sin((down * np.cos(angle) + across * np.sin(angle)) * rng.uniform(20, 70))
    pixels = rng.uniform(40, 215, 3) + wave[..., None] * rng.uniform(25, 70, 3)
    pixels += rng.normal(0, rng.uniform(0, 10), pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def jpeg(seed, category="across", size=(96, 64), **options):
    picture(seed, category, size).save(buffer := io.BytesIO(), "JPEG", quality=90, **options)
    return buffer.getvalue()


def write_collection(folder, each=3):
    """`each` pictures in a subfolder for each of the four categories, such as `across/0.jpg`."""
    for category in ANGLES:
        (folder / category).mkdir(parents=True)
        for seed in range(each):
            (folder / category / f"{seed}.jpg").write_bytes(jpeg(seed, category))
    return folder
