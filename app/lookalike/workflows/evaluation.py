"""Score learners on a folder of labelled pictures, without touching any installation."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lookalike.errors import InvalidInputError
from lookalike.evaluation.collection import Collection
from lookalike.evaluation.plan import Plan
from lookalike.evaluation.results import Evaluation, Run, gather
from lookalike.features import FEATURES
from lookalike.imaging.decoder import SUFFIXES
from lookalike.imaging.formats import recognise
from lookalike.settings import Settings
from lookalike.workflows.extraction import describe_files
from lookalike.workflows.scanning import list_folder
from lookalike.workflows.vector_cache import Described, VectorCache

type OnProgress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and its total."""


def evaluate_folder(
    folder: Path, features: Sequence[str], plan: Plan, settings: Settings, on_progress: OnProgress
) -> Evaluation:
    collection, skipped = load_collection(folder, features, settings, on_progress)
    runs: list[Run] = []
    on_progress("Training and scoring", 0, plan.run_count)
    for run in plan.runs(collection):
        runs.append(run)
        on_progress("Training and scoring", len(runs), plan.run_count)
    results = gather(runs)
    return Evaluation(
        name=_readable(folder.resolve().name),
        protocol=plan.protocol,
        pictures=len(collection),
        categories=collection.categories,
        features=tuple(collection.features),
        seeds=tuple(plan.seeds),
        skipped=skipped,
        results=[result for result in results if result.log not in plan.curve],
        curve=[result for result in results if result.log in plan.curve],
    )


def load_collection(
    folder: Path,
    features: Sequence[str],
    settings: Settings,
    on_progress: OnProgress = lambda stage, done, total: None,
) -> tuple[Collection, dict[str, str]]:
    """The pictures under `folder`, labelled by its subfolders, and why any file was left out."""
    names = _strongest_first(features)
    folder = folder.resolve()
    if not folder.is_dir():
        raise InvalidInputError(f"{folder} is not a folder.")
    found, skipped = _find_pictures(folder)
    skipped |= {path: "It is in no category's folder." for path in found if path.parent == folder}
    paths = [path for path in found if path not in skipped]
    labels = np.array([path.relative_to(folder).parts[0] for path in paths])
    _require_categories(labels, folder)

    described = _describe(VectorCache(folder, paths), names, settings, on_progress)
    for _, problems in described.values():
        skipped |= {path: str(why) for path, why in zip(paths, problems, strict=True) if why}
    usable = np.array([path not in skipped for path in paths])
    _require_categories(labels[usable], folder)
    collection = Collection(
        {name: described[name][0][usable] for name in names},
        labels[usable],
        {name: FEATURES[name].parts for name in names},
    )
    return collection, {_readable(p.relative_to(folder)): why for p, why in skipped.items()}


def _find_pictures(folder: Path) -> tuple[list[Path], dict[Path, str]]:
    """Files named or begun as pictures are, sorted, and the entries that could not be listed."""
    try:
        listing = list_folder(folder, skip=(), may_follow=lambda _: True)
    except OSError as error:
        raise InvalidInputError(f"{folder} cannot be read: {error.strerror}.") from error
    paths = sorted(folder / name for name in listing.files)
    return (
        [path for path in paths if path.suffix.lower() in SUFFIXES or _begins_as_picture(path)],
        {folder / name: why for name, why in listing.problems.items()},
    )


def _begins_as_picture(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return recognise(file) is not None
    except OSError:
        return True  # Reading it will say what is wrong.


def _describe(
    cache: VectorCache, names: Sequence[str], settings: Settings, on_progress: OnProgress
) -> dict[str, Described]:
    described = {name: kept for name in names if (kept := cache.read(name))}
    if missing := [name for name in names if name not in described]:
        paths = cache.paths
        on_progress("Reading pictures", 0, len(paths))
        vectors, unusable = describe_files(
            paths, missing, settings, lambda done: on_progress("Reading pictures", done, len(paths))
        )
        problems = np.array([unusable.get(path, "") for path in paths])
        for name in missing:
            rows = np.zeros((len(paths), FEATURES[name].dimensions), dtype=np.float32)
            rows[problems == ""] = vectors[name]
            described[name] = rows, problems
            cache.write(name, described[name])
    return described


def _strongest_first(features: Sequence[str]) -> list[str]:
    for name in features or [""]:
        if name not in FEATURES:
            raise InvalidInputError(
                f"There is no feature {name!r}. Choose from {', '.join(FEATURES)}."
            )
    return sorted(dict.fromkeys(features), key=lambda name: -FEATURES[name].strength)


def _require_categories(labels: NDArray[np.str_], folder: Path) -> None:
    if len(np.unique(labels)) < 2:
        raise InvalidInputError(
            f"{folder} needs a subfolder of usable pictures for each category, and at least two."
        )


def _readable(path: Path | str) -> str:
    """A file name need not be valid Unicode, but a report must be."""
    return os.fsencode(path).decode(errors="replace")
