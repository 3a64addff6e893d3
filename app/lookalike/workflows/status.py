"""How the installation stands, and how much work it owes."""

from dataclasses import dataclass

from sqlalchemy import Connection

from lookalike import store
from lookalike.store.folders import Status as FolderStatus
from lookalike.store.places import Status as PlaceStatus
from lookalike.workflows import filling, reindexing
from lookalike.workflows.installation import Installation
from lookalike.workflows.serving import active_version, serving_features, text_feature


@dataclass(frozen=True)
class Backlog:
    scans: int
    files: int
    vectors: dict[str, int]
    downloads: dict[str, float]
    indexes: int

    @property
    def total(self) -> int:
        return self.scans + self.files + max(self.vectors.values(), default=0) + self.indexes


@dataclass(frozen=True)
class ActiveMetric:
    version: int
    learner: str


@dataclass(frozen=True)
class Status:
    images: int
    pending: int
    failed: int
    sessions: int
    features: list[str]
    metric: ActiveMetric
    text_search: bool
    notices: list[str]


def backlog(installation: Installation) -> Backlog:
    # Counted in the order that work flows, so that none slips from an uncounted stage to a counted.
    with installation.database.read() as connection:
        scans = sum(map(store.folders.scan_is_owed, store.folders.added(connection)))
        files = store.places.count(connection, PlaceStatus.PENDING)
        features = filling.fillable(connection)
        vectors = {row.name: filling.owed(connection, row) for row in features}
    downloads = {row.name: row.download for row in features if row.download is not None}
    return Backlog(scans, files, vectors, downloads, reindexing.owed(installation))


def status(installation: Installation) -> Status:
    pending = backlog(installation).total
    images = installation.remembered(store.pictures.count)
    with installation.database.read() as connection:
        serving = serving_features(connection)
        metric = store.metrics.get(connection, active_version(connection, serving))
        assert metric is not None
        # Before there is a picture, nothing is in service but nothing is owed either.
        waiting = [] if pending else [row.name for row in filling.fillable(connection)]
        return Status(
            images=images,
            pending=pending,
            failed=store.places.count(connection, PlaceStatus.FAILED),
            sessions=store.sessions.count(connection),
            features=sorted({*serving, *waiting}),
            metric=ActiveMetric(metric.version, metric.learner),
            text_search=text_feature(serving) is not None,
            notices=_notices(connection),
        )


def _notices(connection: Connection) -> list[str]:
    notices = []
    for feature in store.features.every(connection):
        if not feature.enabled:
            continue
        if feature.error:
            notices.append(f"Searching without {feature.name}. {feature.error}")
        elif feature.download is not None:
            notices.append(f"Downloading the {feature.name} model: {feature.download:.0%}.")
    if any(row.status == FolderStatus.OFFLINE for row in store.folders.added(connection)):
        notices.append("A folder is offline. Its pictures can be searched, but not downloaded.")
    return notices
