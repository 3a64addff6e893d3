"""A limit on what anonymous visitors may write."""

from fastapi import HTTPException, Request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from lookalike.web.answers import API

# Marking a range sends a write for each picture.
WRITES_A_MINUTE = 1200
_COST_OF_A_PICTURE = 10


class Throttle:
    """By address, because a visitor can have as many cookies as they like."""

    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._limit = RateLimitItemPerMinute(WRITES_A_MINUTE)

    def charge(self, request: Request) -> None:
        path = request.scope["path"]
        if request.method in {"GET", "HEAD"} or path.endswith(f"{API}/search"):
            return
        stores_picture = path.endswith(("/search/upload", "/uploads", "/crops"))
        address = request.client.host if request.client else ""
        cost = _COST_OF_A_PICTURE if stores_picture else 1
        if not self._limiter.hit(self._limit, address, cost=cost):
            message = "Too many changes from this address. Wait a minute, or sign in."
            raise HTTPException(429, message, {"Retry-After": "60"})
