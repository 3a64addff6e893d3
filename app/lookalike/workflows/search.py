"""Ranking the collection for a query and its marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lookalike import store
from lookalike.arrays import Indices, Vectors
from lookalike.errors import InvalidInputError, NotFoundError, UnavailableError
from lookalike.features import FEATURES
from lookalike.index.refinement import refine
from lookalike.store.filters import EVERYTHING, Filter
from lookalike.workflows import labels, originals, uploads
from lookalike.workflows.browsing import Picture, summarised
from lookalike.workflows.features import take_out_of_service
from lookalike.workflows.installation import Installation
from lookalike.workflows.spaces import Space

_QUICK_SIZE = 200
_PREVIEWED = 2000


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
    while True:
        try:
            return _rank(installation, _space(installation, query, options), query, options)
        except _FeatureLostError:
            continue  # The next space does without it.


def search_at_once(
    installation: Installation, image_id: int | None, options: Options
) -> Ranking | None:
    """As `search` if that needs no model and about a millisecond, or else None."""
    size = options.offset + options.limit + len(options.relevant) + len(options.irrelevant)
    is_plain = size <= _QUICK_SIZE and options.filter == EVERYTHING and options.metric is None
    if image_id is None or not is_plain:
        return None
    space = installation.spaces.at_hand()
    if space is None or (point := _point(space, image_id)) is None:
        return None
    return _rank_around(installation, space, point, None, Query(image_id), options)


def _space(installation: Installation, query: Query, options: Options) -> Space:
    spaces, for_text = installation.spaces, query.text is not None
    if for_text or options.metric is None or not spaces.is_costly(options.metric):
        return spaces.get(options.metric, for_text=for_text)
    # A preview on a large collection ranks what the active version finds.
    active = spaces.get()
    target, twin = _place_query(installation, active, query)
    allowed = _allowed(installation, options.filter)
    found, _ = active.index.search(target, _PREVIEWED, allowed=allowed)
    named = filter(None, [query.image_id, twin, *options.relevant, *options.irrelevant])
    return spaces.around(options.metric, np.union1d(found, np.fromiter(named, np.int64)))


def _rank(installation: Installation, space: Space, query: Query, options: Options) -> Ranking:
    target, twin = _place_query(installation, space, query)
    return _rank_around(installation, space, target, twin, query, options)


def _rank_around(
    installation: Installation,
    space: Space,
    target: Vectors,
    twin: int | None,
    query: Query,
    options: Options,
) -> Ranking:
    if both := set(options.relevant) & set(options.irrelevant):
        raise InvalidInputError(f"Picture {min(both)} is marked both relevant and irrelevant.")
    marked = [*options.relevant, *options.irrelevant]
    points = _points(installation, space, marked)
    if options.offset > len(space.index) or not space.index:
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
    allowed = _allowed(installation, options.filter)

    # Copies with the same pixels tie with an upload's twin, which must still come first.
    first: dict[int, float] = {}
    if twin is not None and not marked and (allowed is None or twin in allowed):
        first, hidden = {twin: 0.0}, np.array([twin], np.int64)
    end = options.offset + options.limit
    ids, distances = space.index.search(target, end, hidden, allowed, thorough=bool(query.text))
    ranked = [*first.items(), *zip(ids.tolist(), distances.tolist(), strict=True)]
    page = dict(ranked[options.offset : end])
    found = summarised(labels.paths(installation.database, space.index, list(page)))
    return Ranking(space.version, [(found[key], page[key]) for key in page if key in found])


def _allowed(installation: Installation, wanted: Filter) -> Indices | None:
    """The ids that pass a filter, or None if it is no restriction."""
    if wanted == EVERYTHING:
        return None
    return installation.remembered(store.filters.matching_ids, wanted)


def _point(space: Space, picture_id: int) -> Vectors | None:
    return space.index.vectors_of(np.array([picture_id], np.int64)).get(picture_id)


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
    """Where the query lies, and for an upload, the collection's picture that it shows."""
    if query.text is not None:
        return installation.extractors.describe_text(next(iter(space.features)), query.text), None
    if query.image_id is not None:
        if (point := _point(space, query.image_id)) is not None:
            return point, None
        # It is still waiting for a feature.
        jpeg = originals.preview(installation, originals.present(installation, query.image_id))
        describe = partial(installation.extractors.describe, previews=[jpeg])
        return _place(installation, space, describe), None
    upload = uploads.get(installation, query.upload_id or "")
    twin = uploads.original(installation, upload)
    if twin and (point := _point(space, twin)) is not None:
        return point, twin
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
