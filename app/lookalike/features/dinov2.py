"""What a picture shows, as the self-supervised model DINOv2 sees it."""

from lookalike.features.feature import Extractor, Feature, ModelSource
lazy from lookalike.features.models import dinov2


def _load(source: ModelSource) -> Extractor:
    return dinov2.load(source)


FEATURE = Feature(
    name="dinov2",
    version=1,
    dimensions=384,
    summary="Objects and scenes, by the DINOv2-small model (88 MB download)",
    load=_load,
    strength=2,
)
