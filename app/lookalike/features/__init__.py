"""Every feature, by name. Importing this loads no heavy library: each waits for its first use."""

from collections.abc import Mapping

from lookalike.features import (
    classic,
    colour_histogram,
    dense_sift,
    dinov2,
    geometric_blur,
    gist,
    glcm,
    lbp,
    orb,
    phog,
    sift,
    siglip2,
)
from lookalike.features.feature import Feature

FEATURES: Mapping[str, Feature] = {
    feature.name: feature
    for feature in (
        classic.FEATURE,
        dinov2.FEATURE,
        siglip2.FEATURE,
        colour_histogram.FEATURE,
        glcm.FEATURE,
        lbp.FEATURE,
        gist.FEATURE,
        phog.FEATURE,
        sift.FEATURE,
        dense_sift.FEATURE,
        orb.FEATURE,
        geometric_blur.FEATURE,
    )
}
