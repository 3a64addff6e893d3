"""Routes that check the caller, and then the size of the body, before they read any of it."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from starlette.types import Message

from lookalike.errors import ForbiddenError
from lookalike.web import callers
from lookalike.web.answers import API
from lookalike.web.strictness import refuse_unknown_parameters, takes_a_form
from lookalike.workflows.access import Caller
from lookalike.workflows.installation import Installation

type Audience = Literal["anyone", "searcher", "admin"]
type Handler = Callable[[Request], Coroutine[Any, Any, Response]]

MAX_JSON_BYTES = 4 * 2**20
MAX_UPLOAD_BYTES = 512 * 2**20


def open_to[F](audience: Audience) -> Callable[[F], F]:
    """Widen a route, which is otherwise for admins. In public mode visitors count as searchers."""

    def mark(endpoint: F) -> F:
        endpoint.__dict__["audience"] = audience
        return endpoint

    return mark


def api_router(tag: str) -> APIRouter:
    return APIRouter(
        prefix=API,
        tags=[tag],
        route_class=GuardedRoute,
        dependencies=[Depends(refuse_unknown_parameters)],
    )


class GuardedRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        self.audience: Audience = getattr(endpoint, "audience", "admin")
        options["openapi_extra"] = {"x-audience": self.audience, **(options["openapi_extra"] or {})}
        options["operation_id"] = endpoint.__name__
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()
        limit = MAX_UPLOAD_BYTES if takes_a_form(self) else MAX_JSON_BYTES

        async def guarded(request: Request) -> Response:
            if self.audience != "anyone":
                request.state.caller = self._admitted(await _identify(request))
                if request.state.caller.role == "visitor":
                    request.app.state.throttle.charge(request)
            response = await handle(_limited(request, limit))
            callers.welcome_visitor(request, response)
            return response

        return guarded

    def _admitted(self, caller: Caller | None) -> Caller:
        if caller is None or (self.audience == "admin" and caller.role == "visitor"):
            message = "Sign in, or send a key as `Authorization: Bearer KEY`."
            raise HTTPException(401, message, callers.CHALLENGE)
        if self.audience == "admin" and not caller.is_admin:
            raise ForbiddenError("This needs an admin key.")
        return caller


async def _identify(request: Request) -> Caller | None:
    # A reader of SQLite never waits, and is done sooner than a thread could be woken.
    if request.app.state.installation.database.is_sqlite:
        return callers.identify(request)
    return await run_in_threadpool(callers.identify, request)


def _limited(request: Request, limit: int) -> Request:
    too_large = HTTPException(413, f"The request is larger than the limit of {limit >> 20} MiB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    # A chunked body declares no length.
    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        if (received := received + len(message.get("body", b""))) > limit:
            raise too_large
        return message

    return Request(request.scope, receive)


async def _installation(request: Request) -> Any:
    return request.app.state.installation


async def _caller(request: Request) -> Any:
    return request.state.caller


Served = Annotated[Installation, Depends(_installation)]
Calling = Annotated[Caller, Depends(_caller)]
