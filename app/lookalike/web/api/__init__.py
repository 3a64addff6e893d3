"""The REST API, one module for each kind of thing."""

from lookalike.web.api import (
    features,
    folders,
    images,
    keys,
    metrics,
    search,
    sessions,
    sign_in,
    status,
    uploads,
)

ROUTERS = [
    search.router,
    sessions.router,
    images.router,
    uploads.router,
    metrics.router,
    folders.router,
    features.router,
    keys.router,
    sign_in.router,
    status.router,
    status.probes,
]
