"""Clusterings, their clusters and their maps."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import Field, StringConstraints

from lookalike.web.answers import Answer, Image, Items, image
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.values import Body, Id, Number, Text
from lookalike.workflows.clustering import views
from lookalike.workflows.clustering.views import MAX_CLUSTERS, Run

router = api_router("Clusters")


class Wanted(Body):
    k: Annotated[Id, Field(ge=1, le=MAX_CLUSTERS)] | None = None
    """How many clusters. By default the square root of half the pictures, up to 200."""


class Naming(Body):
    name: Annotated[Text, StringConstraints(strip_whitespace=True, max_length=200)] | None
    """Null or nothing but spaces takes the name away."""


class Viewport(Body):
    x: Number = 0
    y: Number = 0
    width: Number
    """In cells, as are `x`, `y` and `height`."""
    height: Number
    step: Annotated[Number, Field(ge=1)] = 1
    """The zoom: 1 gives every picture, 8 gives one for each block of 8 by 8 cells."""


class Cluster(Answer):
    id: int
    """Unique across clusterings. Give it as `cluster` to list or search its pictures."""
    clustering: int
    name: str | None
    size: int
    x: int
    """With `y`, the cell at its heart on the map of its clustering."""
    y: int
    cover: list[Image]
    """Its most typical pictures."""


@dataclass(frozen=True)
class Clustering(Run):
    clusters: list[Cluster]
    """Largest first. Empty until the status is `done`."""
    named_earlier: list[Cluster]
    """Clusters of earlier clusterings whose names have fitted no cluster since."""


class Tile(Image):
    cluster: int
    x: int
    y: int


@router.post("/clusterings", status_code=202)
def start_clustering(installation: Served, body: Wanted | None = None) -> Run:
    """Queues a run. Ask for its id until the status is `done` or `failed`."""
    return views.request(installation, body.k if body else None)


@router.get("/clusterings")
@open_to("searcher")
def list_clusterings(installation: Served) -> Items[Run]:
    """Newest first. The last five that are done are kept."""
    return Items(items=views.every(installation))


@router.get("/clusterings/latest", responses={404: {}})
@open_to("searcher")
def get_latest_clustering(installation: Served) -> Clustering:
    """The last that is done. New pictures join its clusters."""
    return _clustering(installation.settings.root_path, views.latest(installation))


@router.get("/clusterings/{clustering_id}")
@open_to("searcher")
def get_clustering(installation: Served, clustering_id: Number) -> Clustering:
    """With its clusters, once it is done."""
    return _clustering(installation.settings.root_path, views.get(installation, clustering_id))


@router.get("/clusterings/{clustering_id}/map", responses={409: {}})
@open_to("searcher")
def get_map(
    installation: Served, clustering_id: Number, view: Annotated[Viewport, Query()]
) -> Items[Tile]:
    """Up to 4,096 tiles from a part of the map: a grid with one picture in each cell."""
    across = range(view.x, view.x + view.width, view.step)
    down = range(view.y, view.y + view.height, view.step)
    root = installation.settings.root_path
    return Items(
        items=[
            image(Tile, root, tile.picture, cluster=tile.cluster, x=tile.x, y=tile.y)
            for tile in views.tiles(installation, clustering_id, across, down)
        ]
    )


@router.get("/clusters/{cluster_id}")
@open_to("searcher")
def get_cluster(installation: Served, cluster_id: Number) -> Cluster:
    """List its pictures with `GET /images?cluster=ID`."""
    return _cluster(installation.settings.root_path, views.cluster(installation, cluster_id))


@router.patch("/clusters/{cluster_id}")
def name_cluster(installation: Served, cluster_id: Number, body: Naming) -> Cluster:
    """A later clustering passes the name on to the cluster that it fits."""
    named = views.rename(installation, cluster_id, body.name or None)
    return _cluster(installation.settings.root_path, named)


def _clustering(root: str, found: views.Clustering) -> Clustering:
    return Clustering(
        **vars(found.run),
        clusters=[_cluster(root, cluster) for cluster in found.clusters],
        named_earlier=[_cluster(root, cluster) for cluster in found.named_earlier],
    )


def _cluster(root: str, cluster: views.Cluster) -> Cluster:
    cover = [image(Image, root, picture) for picture in cluster.cover]
    return Cluster.model_validate({**vars(cluster), "cover": cover})
