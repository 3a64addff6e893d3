"""What holds for every request and every answer."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lookalike.settings import Settings

_POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class SecurityHeaders:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        headers = {
            "content-security-policy": _POLICY,
            "x-content-type-options": "nosniff",
            # A session's address is the right to read it.
            "referrer-policy": "same-origin",
            # Only a public collection may be shown inside other sites.
            "cross-origin-resource-policy": "cross-origin" if settings.public else "same-origin",
            "cache-control": "private, no-cache",
        }
        self._headers = Headers(headers).raw

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                defaults = [pair for pair in self._headers if pair[0] not in own]
                message["headers"] = [*message["headers"], *defaults]
            await send(message)

        await self._app(scope, receive, send_with_headers)


class SubPath:
    """Serves under LOOKALIKE_ROOT_PATH, whether or not the proxy strips it."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._root = settings.root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["root_path"] = self._root
            if scope["path"] == self._root:
                scope["path"] += "/"
            elif not scope["path"].startswith(f"{self._root}/"):
                scope["path"] = self._root + scope["path"]
        await self._app(scope, receive, send)
