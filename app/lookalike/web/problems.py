"""Every failure as RFC 9457 problem details."""

import errno
import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lookalike import errors

MEDIA_TYPE = "application/problem+json"
SCHEMA = {
    "title": "Problem",
    "type": "object",
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "What went wrong, fit to show to a person."},
    },
    "required": ["type", "title", "status", "detail"],
}

_STATUSES = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.InvalidInputError: 422,
    errors.UnavailableError: 503,
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return Response(json.dumps(body), status, headers, MEDIA_TYPE)


def answer_failures_as_problems(app: FastAPI) -> None:
    @app.exception_handler(errors.LookalikeError)
    async def _ours(_: Request, error: Exception) -> Response:
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        return problem(status, str(error))

    @app.exception_handler(HTTPException)
    async def _http(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def _invalid(_: Request, error: RequestValidationError) -> Response:
        return problem(422, " ".join(map(_sentence, error.errors()[:5])))

    @app.exception_handler(ClientDisconnect)
    async def _abandoned(_: Request, __: Exception) -> Response:
        return problem(400, "The request was cut short.")

    @app.exception_handler(OSError)
    async def _disk(_: Request, error: OSError) -> Response:
        if error.errno not in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}:
            raise error
        return problem(503, "The server's disk is full.")

    @app.exception_handler(Exception)
    async def _unexpected(_: Request, __: Exception) -> Response:
        return problem(500, "Something went wrong. The server's log has the details.")


def _sentence(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"The JSON is malformed: {error['ctx']['error']}."
    if isinstance(error.get("input"), bytes):
        return "Send the body as JSON, with the header Content-Type: application/json."
    where = ".".join(map(str, error["loc"][1:] or error["loc"]))
    return f"{where[:100]}: {error['msg'].removeprefix('Value error, ')}."
