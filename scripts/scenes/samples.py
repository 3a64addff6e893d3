"""A small collection, cut from the public-domain and CC0 photos that scikit-image ships."""

from pathlib import Path

import numpy as np
import skimage.data
from PIL import ExifTags, Image, ImageEnhance, ImageOps

# Folder: its photo, and where the subject lies in it.
SUBJECTS = {
    "cat": ("chelsea.png", (0.5, 0.52)),
    "coffee": ("coffee.png", (0.48, 0.45)),
    "astronaut": ("astronaut.png", (0.44, 0.28)),
    "rocket": ("rocket.jpg", (0.5, 0.6)),
    "galaxies": ("hubble_deep_field.jpg", (0.5, 0.5)),
    "tissue": ("ihc.png", (0.4, 0.4)),
    "retina": ("retina.jpg", (0.4, 0.47)),
    "cameraman": ("camera.png", (0.48, 0.35)),
    "coins": ("coins.png", (0.5, 0.5)),
}
CREDITS = {
    "cat": "Chelsea the cat. Photo by Stefan van der Walt, CC0.",
    "coffee": "A cup at Pikolo Espresso Bar. Photo by Rachel Michetti, CC0.",
    "astronaut": "The astronaut Eileen Collins. NASA, public domain.",
    "rocket": "Falcon 9 with DSCOVR. SpaceX, public domain.",
    "galaxies": "The Hubble eXtreme Deep Field. NASA, public domain.",
    "tissue": "Colonic glands. Center for Microscopy and Molecular Imaging.",
    "retina": "A human retina. Mikael Haggstrom, CC0.",
    "cameraman": "Photo by Lav Varshney, CC0.",
    "coins": "Greek coins from Pompeii. Brooklyn Museum.",
}
# Each crop's aspect ratio, and its size beside the largest such crop.
CROPS = [(1.5, 1), (1, 0.9), (0.75, 0.95), (1.33, 0.62), (1.7, 0.8), (1, 0.55)]


def write_samples(folder: Path) -> Path:
    """Six pictures of each subject, such as `cat/cat-1.jpg`."""
    rng = np.random.default_rng(0)
    for name, (file, centre) in SUBJECTS.items():
        (folder / name).mkdir(parents=True)
        photo = Image.open(Path(skimage.data.legacy_data_dir, file)).convert("RGB")
        exif = Image.Exif()
        exif[ExifTags.Base.ImageDescription] = CREDITS[name]
        for number, (ratio, share) in enumerate(CROPS, 1):
            picture = _crop(photo, centre + rng.uniform(-0.08, 0.08, 2), ratio, share)
            if number > 1:
                picture = ImageEnhance.Color(picture).enhance(rng.uniform(0.6, 1.4))
                picture = ImageEnhance.Brightness(picture).enhance(rng.uniform(0.9, 1.2))
            if number % 3 == 0 and name != "astronaut":
                picture = ImageOps.mirror(picture)
            picture.save(folder / name / f"{name}-{number}.jpg", quality=92, exif=exif)
    return folder


def _crop(photo: Image.Image, centre: np.ndarray, ratio: float, share: float) -> Image.Image:
    size = np.array([ratio, 1]) * min(photo.width / ratio, photo.height) * share
    corner = np.clip(centre * photo.size - size / 2, 0, (photo.size - size).clip(0))
    return photo.crop((*corner, *(corner + size)))
