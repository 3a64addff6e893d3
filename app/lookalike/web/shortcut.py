"""Answering plain searches ahead of the router, which would take longer than they do."""

from contextlib import suppress

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lookalike.errors import LookalikeError
from lookalike.web import answers
from lookalike.web.api.search import router
from lookalike.web.queries import Search
from lookalike.workflows import access
from lookalike.workflows.installation import Installation
from lookalike.workflows.search import search_at_once

_JSON = b"application/json"
_MOST_BYTES = 4096


class SearchShortcut:
    """Gives what the search route would give, to a caller with a valid key.

    It refuses nothing itself: all else, failures included, goes on to the route.
    """

    def __init__(self, app: ASGIApp, installation: Installation) -> None:
        self._app = app
        self._installation = installation
        self._root = installation.settings.root_path
        self._path = f"{self._root}{answers.API}/search"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._applies_to(scope):
            return await self._app(scope, receive, send)
        unread = [await receive()]
        if content := self._answer(unread[0]):
            scope["route"] = router.routes[0]
            headers = [(b"content-length", b"%d" % len(content)), (b"content-type", _JSON)]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            return await send({"type": "http.response.body", "body": content})

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)

    def _applies_to(self, scope: Scope) -> bool:
        is_search = scope.get("path") == self._path and scope.get("method") == "POST"
        if not is_search or scope["query_string"]:
            return False
        # Only a reader of SQLite never waits, and so may run on the event loop.
        if not self._installation.database.is_sqlite:
            return False
        headers = dict(reversed(scope["headers"]))
        scheme, _, key = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        if scheme == "Bearer" and headers.get(b"content-type") == _JSON:
            with suppress(LookalikeError):
                return access.identify(self._installation, key) is not None
        return False

    def _answer(self, message: Message) -> bytes | None:
        body = message.get("body", b"")
        if message.get("more_body") or len(body) > _MOST_BYTES:
            return None
        with suppress(ValidationError, LookalikeError):
            search = Search.model_validate_json(body)
            if ranking := search_at_once(self._installation, search.image_id, search.as_options()):
                return to_json(answers.plain_results(self._root, ranking))
        return None
