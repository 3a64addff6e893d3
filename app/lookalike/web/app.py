"""The ASGI application."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from lookalike.web import pages
from lookalike.web.api import ROUTERS
from lookalike.web.middleware import SecurityHeaders, SubPath
from lookalike.web.monitoring import Monitor, TimedRequests
from lookalike.web.openapi import describe
from lookalike.web.problems import answer_failures_as_problems
from lookalike.web.shortcut import SearchShortcut
from lookalike.web.throttle import Throttle
from lookalike.workflows.installation import Installation


def create_app(installation: Installation) -> FastAPI:
    settings = installation.settings
    app = FastAPI(
        title="Lookalike",
        version=version("lookalike"),
        servers=[{"url": settings.root_path or "/"}],
        # FastAPI's own pages load from a CDN.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.installation = installation
    app.state.throttle = Throttle()
    app.state.monitor = Monitor()
    for router in (*ROUTERS, pages.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=str(files("lookalike.static"))))
    answer_failures_as_problems(app)
    app.add_middleware(SearchShortcut, installation)
    app.add_middleware(TimedRequests, app.state.monitor)
    app.add_middleware(SecurityHeaders, settings)
    app.add_middleware(SubPath, settings)
    app.openapi = cache(lambda: describe(app))  # type: ignore[method-assign]
    return app
