"""Rebuild the visual words: python scripts/build_vocabularies.py

The words are k-means centres of local descriptors from photos that scikit-image ships. Stored
vectors depend on them, so raise the version of every bag of words whose vocabulary changes.
"""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image
from skimage import data
from sklearn.cluster import KMeans

from lookalike.arrays import Pixels
from lookalike.features import dense_sift, geometric_blur, orb, sift
from lookalike.features.bag_of_words import VOCABULARIES, WORDS
from lookalike.imaging.preview import make_crop, preview_pixels

BAGS = (sift.BAG, dense_sift.BAG, orb.BAG, geometric_blur.BAG)
PHOTOS = (
    data.astronaut,
    data.brick,
    data.camera,
    data.chelsea,
    data.coffee,
    data.coins,
    data.grass,
    data.gravel,
    data.page,
    data.rocket,
    lambda: data.stereo_motorcycle()[0],
)
PARTS = ((0, 0, 1, 1), *((x, y, x + 0.5, y + 0.5) for x in (0, 0.5) for y in (0, 0.5)))


def previews() -> Iterator[Pixels]:
    """Each photo and its quarters, also mirrored, to make up for how few photos there are."""
    for photo in PHOTOS:
        Image.fromarray(photo()).save(file := io.BytesIO(), "BMP")
        for part in PARTS:
            pixels = preview_pixels(make_crop(file, part).jpeg)
            yield from (pixels, pixels[:, ::-1])


def main() -> None:
    pictures = list(previews())
    vocabularies = {}
    for bag in BAGS:
        descriptors = np.vstack([bag.local_descriptors(pixels) for pixels in pictures])
        words = KMeans(WORDS, max_iter=50, random_state=0).fit(descriptors).cluster_centers_
        vocabularies[bag.name] = words.astype(np.float16)
        print(f"{bag.name}: {WORDS} words from {len(descriptors):,} descriptors")
    np.savez_compressed(VOCABULARIES, **vocabularies)


if __name__ == "__main__":
    main()
