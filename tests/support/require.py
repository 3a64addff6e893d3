import pytest

from lookalike.errors import UnavailableError
from lookalike.features.feature import ModelSource


def require(condition, reason):
    """Skip for want of something on this machine. With --no-skips, that is a failure."""
    if not condition:
        pytest.skip(reason)


def load_or_skip(load):
    """A model is downloaded on first use, which an offline machine cannot do."""
    try:
        return load(ModelSource())
    except UnavailableError as error:
        pytest.skip(str(error))
