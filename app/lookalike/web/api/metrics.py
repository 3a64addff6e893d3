"""Training, and the metric versions that it leaves."""

from lookalike.learning.registry import DEFAULT_LEARNER, LEARNERS
from lookalike.web.answers import Answer, Items
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.values import Body, Name, Number
from lookalike.workflows import versions
from lookalike.workflows.versions import Version

router = api_router("Learning")


class Training(Body):
    learner: Name | None = None
    """A learner that is named goes live as asked. The default must pass the gate."""


class Learner(Answer):
    name: str
    description: str
    default: bool


@router.post("/metrics", status_code=202)
def train(installation: Served, body: Training | None = None) -> Version:
    """Queues a run. Ask for its version until the status is neither `queued` nor `training`."""
    return versions.request_run(installation, body.learner if body else None)


@router.get("/metrics")
@open_to("searcher")
def list_metrics(installation: Served) -> Items[Version]:
    """Newest first. Version 1 is untrained search."""
    return Items(items=versions.every(installation))


@router.get("/metrics/{version}")
@open_to("searcher")
def get_metric(installation: Served, version: Number) -> Version:
    """Once it reads `active`, searches use it."""
    return versions.get(installation, version)


@router.post("/metrics/{version}/activate", status_code=202)
def activate_metric(installation: Served, version: Number) -> Version:
    """Rolls back or forward, to a rejected version too."""
    return versions.activate(installation, version)


@router.get("/learners")
async def list_learners() -> Items[Learner]:
    """Those that can serve."""
    return Items(
        items=[
            Learner(name=name, description=entry.description, default=name == DEFAULT_LEARNER)
            for name, entry in LEARNERS.items()
            if not entry.evaluate_only
        ]
    )
