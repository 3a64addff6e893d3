"""How the service stands."""

from typing import Literal

from fastapi import APIRouter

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
