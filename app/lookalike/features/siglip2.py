"""What a picture means, in a space that the model SigLIP 2 shares with words."""

from lookalike.features.feature import Extractor, Feature, ModelSource, TextEncoder
lazy from lookalike.features.models import siglip2


def _load(source: ModelSource) -> Extractor:
    return siglip2.load(source)


def _load_text(source: ModelSource) -> TextEncoder:
    return siglip2.load_text(source)


FEATURE = Feature(
    name="siglip2",
    version=1,
    dimensions=768,
    summary="Meaning, and search by words in many languages, by SigLIP 2 (1.5 GB download)",
    load=_load,
    load_text=_load_text,
    strength=3,
)
