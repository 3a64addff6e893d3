"""Ranking the collection for a query and its marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lookalike import store
from lookalike.arrays import Vectors
from lookalike.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.features import FEATURES
from lookalike.index.refinement import refine
from lookalike.store.filters import EVERYTHING, Filter
from lookalike.workflows import originals, uploads
from lookalike.workflows.browsing import Picture, summaries
from lookalike.workflows.features import take_out_of_service
from lookalike.workflows.installation import Installation
from lookalike.workflows.spaces import Space


@dataclass(frozen=True)
class Query:
    """Exactly one of the three."""

    image_id: int | None = None
    upload_id: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Options:
    relevant: Sequence[int] = ()
    irrelevant: Sequence[int] = ()
    filter: Filter = EVERYTHING
    limit: int = 20
    offset: int = 0
    metric: int | None = None


@dataclass(frozen=True)
class Ranking:
    metric: int
    results: list[tuple[Picture, float]]


class _FeatureLostError(UnavailableError):
    pass


def search(installation: Installation, query: Query, options: Options) -> Ranking:
    if both := set(options.relevant) & set(options.irrelevant):
        raise InvalidInputError(f"Picture {min(both)} is marked both relevant and irrelevant.")
    while True:
        space = installation.spaces.get(options.metric, for_text=query.text is not None)
        try:
            return _rank(installation, space, query, options)
        except _FeatureLostError:
            continue  # The next space does without it.


def _rank(installation: Installation, space: Space, query: Query, options: Options) -> Ranking:
    marked = [*options.relevant, *options.irrelevant]
    points = _points(installation, space, marked)
    target, twin = _place_query(installation, space, query)
    if not len(space.index):
        return Ranking(space.version, [])
    if points:
        relevant, irrelevant = (
            np.array(
                [points[key] for key in dict.fromkeys(ids) if key in points], np.float32
            ).reshape(-1, len(target))
            for ids in (options.relevant, options.irrelevant)
        )
        target = refine(target, relevant, irrelevant, centre=space.index.centre)
    hidden = np.array(marked if query.image_id is None else [*marked, query.image_id], np.int64)
    allowed = installation.spaces.matching(space, options.filter)

    # Copies with the same pixels tie with an upload's twin, which must still come first.
    first: dict[int, float] = {}
    if twin is not None and not marked and (allowed is None or twin in allowed):
        first, hidden = {twin: 0.0}, np.array([twin], np.int64)
    end = options.offset + options.limit
    ids, distances = space.index.search(target, end, hidden, allowed)
    ranked = [*first.items(), *zip(ids.tolist(), distances.tolist(), strict=True)]
    page = dict(ranked[options.offset : end])
    with installation.database.read() as connection:
        found = summaries(connection, page)
    return Ranking(space.version, [(found[key], page[key]) for key in page if key in found])


def _points(installation: Installation, space: Space, ids: Sequence[int]) -> dict[int, Vectors]:
    """Marks on pictures that have since left the collection are passed over."""
    if not ids:
        return {}
    points = space.index.vectors_of(np.array(ids, np.int64))
    if absent := set(ids) - points.keys():
        with installation.database.read() as connection:
            if unknown := absent - store.pictures.by_id(connection, absent).keys():
                raise NotFoundError(f"There is no picture {min(unknown)}.")
    return points


def _place_query(
    installation: Installation, space: Space, query: Query
) -> tuple[Vectors, int | None]:
    """Where the query lies, and for an upload, the picture with the same content."""
    if query.text is not None:
        return installation.extractors.describe_text(next(iter(space.features)), query.text), None
    if query.image_id is not None:
        if points := space.index.vectors_of(np.array([query.image_id], np.int64)):
            return points[query.image_id], None
        # It is still waiting for a feature.
        jpeg = originals.preview(installation, originals.present(installation, query.image_id))
        describe = partial(installation.extractors.describe, previews=[jpeg])
        return _place(installation, space, describe), None
    upload = uploads.get(installation, query.upload_id or "")
    twin = uploads.twin(installation, upload)
    if twin and (points := space.index.vectors_of(np.array([twin.id], np.int64))):
        return points[twin.id], twin.id
    return _place(installation, space, partial(uploads.vector, installation, upload)), None


def _place(installation: Installation, space: Space, describe: Callable[[str], Vectors]) -> Vectors:
    features = {}
    for name, version in space.features.items():
        try:
            installation.extractors.load(name)
        except UnavailableError as error:
            take_out_of_service(installation, name, str(error))
            raise _FeatureLostError from error
        features[name] = describe(name).reshape(1, -1)
        # While old vectors serve, a new one can stand in for them only if it is as wide.
        if version != FEATURES[name].version:
            with installation.database.read() as connection:
                if store.vectors.width(connection, name, version) != FEATURES[name].dimensions:
                    raise UnavailableError(f"{name} is being recomputed. Try again after that.")
    point: Vectors = space.metric.transform(features)[0]
    return point
