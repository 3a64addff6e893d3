"""The REST API, one module for each kind of thing."""

from lookalike.web.api import (
    catalogue,
    clusterings,
    duplicates,
    features,
    folders,
    images,
    keys,
    metrics,
    search,
    sessions,
    sign_in,
    status,
    transfer,
    uploads,
)

ROUTERS = [
    search.router,
    sessions.router,
    images.router,
    uploads.router,
    catalogue.router,
    transfer.router,
    duplicates.router,
    metrics.router,
    clusterings.router,
    folders.router,
    features.router,
    keys.router,
    sign_in.router,
    status.router,
    status.probes,
]
