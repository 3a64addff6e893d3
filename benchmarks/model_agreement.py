"""Checks the models' vectors against transformers' on the same pixels and the same words.

Exits non-zero if any set's mean cosine is under 0.995, or any one cosine is under 0.98.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import skimage.data
from model_peers import Peers, add_peers_option

from lookalike.arrays import Pixels, Vectors, unit_length
from lookalike.features import FEATURES
from lookalike.features.feature import ModelSource
from lookalike.imaging.preview import make_preview, preview_pixels

LEAST_MEAN, LEAST = 0.995, 0.98
PHOTOS = [
    *("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "coins.png"),
    *("horse.png", "hubble_deep_field.jpg", "logo.png", "page.png", "rocket.jpg", "text.png"),
]
TEXTS = [
    "dog",
    "A Red Dress With Long Sleeves",
    "black and white photograph of a harbour crane, 1930s",
    "two children playing football on a beach at sunset",
    "ein Fachwerkhaus im Schnee",
    "un chat endormi sur un canapé",
    "una montaña con nieve",
    "zapatos de cuero marrón",
    "старый деревянный мост",
    "żaglówka na jeziorze",
    "桜の下を走る電車",
    "海边的灯塔",
    "눈 덮인 산",
    "جمل في الصحراء",
    "नदी के किनारे एक मंदिर",
    "ตลาดน้ำ",
    "🐘🌅",
    "SKU-4471/b",
    "a street with shops, bicycles, trees and people " * 20,
]


def previews(paths: list[Path]) -> list[Pixels]:
    pictures = []
    for path in paths:
        with path.open("rb") as file:
            pictures.append(preview_pixels(make_preview(file).jpeg))
    return pictures


def sample(folder: Path, count: int) -> list[Path]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [paths[n] for n in np.random.default_rng(0).permutation(len(paths))[:count]]


def reference(peers: Peers, name: str, inputs: Path) -> Vectors:
    peers.run("reference.py", name, inputs, output := inputs.with_suffix(".npy"))
    return unit_length(np.load(output))


def report(title: str, cosines: Vectors) -> bool:
    agrees = bool(cosines.mean() >= LEAST_MEAN and cosines.min() >= LEAST)
    figures = f"{len(cosines):4} inputs, mean {cosines.mean():.4f}, least {cosines.min():.4f}"
    print(f"{title:32}{figures}  {'ok' if agrees else 'DISAGREES'}", flush=True)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="more pictures to check on")
    parser.add_argument("--pictures", type=int, default=50, help="how many from each folder")
    add_peers_option(parser)
    options = parser.parse_args()

    samples = Path(skimage.data.legacy_data_dir)
    sets = {"scikit-image": previews([samples / name for name in PHOTOS])}
    sets |= {path.name: previews(sample(path, options.pictures)) for path in options.folders}
    pictures = [pixels for group in sets.values() for pixels in group]
    ends = np.cumsum([len(group) for group in sets.values()])

    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(pixels_file := Path(scratch, "pixels.npz"), *pictures)
        for name in ("dinov2", "siglip2"):
            ours = FEATURES[name].load(ModelSource())(pictures)
            theirs = reference(options.peers, name, pixels_file)
            cosines = np.split(np.vecdot(ours, theirs), ends[:-1])
            verdicts += map(report, [f"{name}, {title}" for title in sets], cosines, strict=True)

        (texts_file := Path(scratch, "texts.json")).write_text(json.dumps(TEXTS))
        encode = FEATURES["siglip2"].load_text(ModelSource())
        ours = np.array([encode(text) for text in TEXTS])
        theirs = reference(options.peers, "text", texts_file)
        verdicts.append(report("siglip2, text", np.vecdot(ours, theirs)))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
