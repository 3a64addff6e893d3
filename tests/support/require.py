import pytest


def require(condition, reason):
    """Skip for want of something on this machine. With --no-skips, that is a failure."""
    if not condition:
        pytest.skip(reason)
