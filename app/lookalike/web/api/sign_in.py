"""Trading a key for a cookie, for browsers."""

from fastapi import HTTPException, Request, Response

from lookalike.web import callers
from lookalike.web.guard import Served, api_router, open_to
from lookalike.web.values import Body, Text
from lookalike.workflows import access

router = api_router("Keys")


class Credentials(Body):
    key: Text


@router.post("/sign-in", status_code=204)
@open_to("anyone")
def sign_in(installation: Served, request: Request, response: Response, body: Credentials) -> None:
    """Sets a cookie that stands for the key in requests from the service's own pages."""
    callers.refuse_other_sites(request)
    if access.identify(installation, body.key) is None:
        raise HTTPException(401, "This key is unknown or has been revoked.", callers.CHALLENGE)
    callers.set_cookie(request, response, "key", body.key)


@router.post("/sign-out", status_code=204)
@open_to("anyone")
async def sign_out(request: Request, response: Response) -> None:
    callers.refuse_other_sites(request)
    callers.set_cookie(request, response, "key", None)
