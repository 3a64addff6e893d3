"""scikit-image's photos, and a folder that holds copies of some."""

from functools import cache
from pathlib import Path

import skimage.data
from PIL import Image

from benchmarks.edits import saved


@cache
def photo(name, side=320):
    picture = Image.open(Path(skimage.data.legacy_data_dir, name)).convert("RGB")
    picture.thumbnail((side, side))
    return picture


def write_copies(folder, side=320):
    """Three of a cat, two of a cup, a rocket in two places, and a stereo pair."""
    cat, cup, rocket = (photo(name, side) for name in ("chelsea.png", "coffee.png", "rocket.jpg"))
    files = {
        "album/cat.jpg": saved(cat),
        "album/coffee.jpg": saved(cup),
        "album/rocket.jpg": saved(rocket),
        "album/left.jpg": saved(photo("motorcycle_left.png", side)),
        "album/right.jpg": saved(photo("motorcycle_right.png", side)),
        "shared/cat-small.jpg": saved(cat.reduce(2)),
        "shared/cat-cropped.jpg": saved(cat.crop((20, 15, cat.width - 30, cat.height))),
        "shared/coffee.webp": saved(cup, 30, "WEBP"),
        "shared/rocket.jpg": saved(rocket),
    }
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
