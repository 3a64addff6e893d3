"""Every feature, by name. Importing this loads no heavy library: each waits for its first use."""

from collections.abc import Mapping

from lookalike.features import classic
from lookalike.features.feature import Feature

FEATURES: Mapping[str, Feature] = {
    feature.name: feature
    for feature in (
        classic.FEATURE,
    )
}  # fmt: skip
