"""Answering with a JPEG."""

from collections.abc import Callable
from typing import Any

from fastapi import Request, Response

JPEG: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {"content": {"image/jpeg": {}}},
        304: {"description": "The copy named in If-None-Match is current."},
    },
}
"""The options of a route that returns `jpeg(...)`."""


def jpeg(request: Request, digest: str, make: Callable[[], bytes]) -> Response:
    """Browsers ask each time, so that a deleted picture or a revoked key shows at once."""
    headers = {"ETag": f'"{digest}"'}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(make(), headers=headers, media_type="image/jpeg")
