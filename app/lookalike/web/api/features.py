"""The descriptors and models that pictures are compared by."""

from lookalike.web.answers import Items
from lookalike.web.guard import Served, api_router
from lookalike.web.values import Body, Flag, Name
from lookalike.workflows import features
from lookalike.workflows.features import FeatureState

router = api_router("Features")


class Switch(Body):
    enabled: Flag


@router.get("/features")
def list_features(installation: Served) -> Items[FeatureState]:
    return Items(items=features.every(installation))


@router.patch("/features/{name}", status_code=204)
def switch_feature(installation: Served, name: Name, body: Switch) -> None:
    """It is filled in in the background while search goes on. Turning on again retries a model."""
    features.set_enabled(installation, name, enabled=body.enabled)
