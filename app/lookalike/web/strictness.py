"""Refusing parameters that a call would ignore, such as a `dry_run` in the wrong place."""

from fastapi import Request
from fastapi.routing import APIRoute

from lookalike.errors import InvalidInputError


async def refuse_unknown_parameters(request: Request) -> None:
    """JSON bodies are checked by their models. A GET changes nothing, and may bust a cache."""
    if request.method == "GET":
        return
    route: APIRoute = request.scope["route"]
    in_address = {field.alias for field in route.dependant.query_params}
    if unknown := request.query_params.keys() - in_address:
        name = min(unknown)[:100]
        raise InvalidInputError(f"{name}: this call takes no such parameter in its address.")
    if takes_a_form(route):
        in_form = [field.alias for field in route.dependant.body_params]
        if unknown := (await request.form()).keys() - set(in_form):
            name = min(unknown)[:100]
            raise InvalidInputError(f"{name}: this form has only {', '.join(in_form)}.")


def takes_a_form(route: APIRoute) -> bool:
    media_type = route.body_field and getattr(route.body_field.field_info, "media_type", None)
    return media_type == "multipart/form-data"
