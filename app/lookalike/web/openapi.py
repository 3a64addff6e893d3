"""The API's description, completed with what the guard and the error handlers add to routes."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from lookalike.web import problems

_DESCRIPTION = """\
Search a collection by example, mark the results, and let the ranking learn from the marks.

Send a key as `Authorization: Bearer KEY`. Each call's `x-audience` says whose key it takes. \
Errors are RFC 9457 problem details."""

_MEANINGS = {
    400: "The body cannot be parsed.",
    401: "The key is missing or unknown.",
    403: "The caller may not do this.",
    404: "Something that the request names does not exist.",
    409: "The present state does not allow it.",
    413: "The input is past a limit.",
    422: "The input is not valid.",
    429: "An anonymous visitor has written too often.",
    503: "The database, a drive or a model is out of reach.",
}


def describe(app: FastAPI) -> dict[str, Any]:
    schema = get_openapi(
        title=app.title,
        version=app.version,
        description=_DESCRIPTION,
        routes=app.routes,
        servers=app.servers,
    )
    components = schema["components"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = problems.SCHEMA
    del components["schemas"]["HTTPValidationError"], components["schemas"]["ValidationError"]
    content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for operations in schema["paths"].values():
        for method, operation in operations.items():
            if operation["x-audience"] != "anyone":
                operation["security"] = [{"key": []}]
            for status in sorted(_failures(method, operation)):
                failure = {"description": _MEANINGS[status], "content": content}
                operation["responses"][str(status)] = failure
    return schema


def _failures(method: str, operation: dict[str, Any]) -> set[int]:
    # A route may also name a failure of its own, with an empty description.
    statuses = {503, *(int(code) for code in operation["responses"] if int(code) in _MEANINGS)}
    if operation["x-audience"] != "anyone" or method != "get":
        statuses |= {401, 403}
    if "422" in operation["responses"]:
        statuses |= {404, 422}
    if "requestBody" in operation:
        statuses |= {400, 413}
    if method != "get":
        statuses |= {409, 422, 429} if operation["x-audience"] == "searcher" else {409, 422}
    return statuses
