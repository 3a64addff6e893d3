"""Keeping a long-running process's memory flat under glibc. Elsewhere these do nothing."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Before threads start. Or each would keep room for every index that it ever loaded."""
    _call("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    """After large arrays were dropped."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
