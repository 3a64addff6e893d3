"""How the service stands."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from lookalike.errors import UnavailableError
from lookalike.web.answers import Answer
from lookalike.web.guard import GuardedRoute, Served, api_router, open_to
from lookalike.workflows.status import Status, status

router = api_router("Status")
probes = APIRouter(tags=["Status"], route_class=GuardedRoute)


class Health(Answer):
    status: Literal["ok"] = "ok"


@router.get("/status")
@open_to("searcher")
def get_status(installation: Served) -> Status:
    """`pending` is 0 only when no scan, feature or index work is owed. It leaves out training."""
    return status(installation)


@probes.get("/healthz")
@open_to("anyone")
async def check_health() -> Health:
    """Answers as long as the process serves."""
    return Health()


@probes.get("/readyz")
@open_to("anyone")
def check_readiness(installation: Served) -> Health:
    """Answers once the index is loaded, and with 503 while the database is out of reach."""
    try:
        installation.spaces.get()
    except UnavailableError:
        # The cause can name hosts, and anyone may ask.
        raise UnavailableError("Not ready to search.") from None
    return Health()


@probes.get("/metrics", response_class=PlainTextResponse)
@open_to("searcher")
def get_prometheus_metrics(installation: Served, request: Request) -> Response:
    """The collection's counts, and this process's requests and memory."""
    report = request.app.state.monitor.report(status(installation))
    return Response(report, media_type=CONTENT_TYPE_LATEST)
