"""The default learner."""

from lookalike.learning.lrml import LRML


class Auto(LRML):
    """So far LRML at its default settings."""
