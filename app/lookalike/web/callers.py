"""Who is asking: a key in a header, a key in a cookie, or an anonymous visitor."""

from urllib.parse import quote, unquote

from fastapi import HTTPException, Request, Response

from lookalike.errors import ForbiddenError
from lookalike.workflows import access
from lookalike.workflows.access import Caller
from lookalike.workflows.installation import Installation

CHALLENGE = {"WWW-Authenticate": "Bearer"}
_YEAR = 365 * 24 * 3600


def identify(request: Request) -> Caller | None:
    installation: Installation = request.app.state.installation
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    # Another scheme is meant for a proxy in front of us.
    if scheme.lower() == "bearer":
        if caller := access.identify(installation, key.strip()):
            return caller
        raise HTTPException(401, "This key is unknown or has been revoked.", CHALLENGE)
    refuse_other_sites(request)
    if (key := _cookie(request, "key")) and (caller := access.identify(installation, key)):
        return caller
    if not installation.settings.public:
        return None
    if not (secret := _cookie(request, "visitor")):
        secret = request.state.new_visitor = access.new_secret()
    return access.visitor(secret)


def welcome_visitor(request: Request, response: Response) -> None:
    if secret := getattr(request.state, "new_visitor", None):
        set_cookie(request, response, "visitor", secret)


def set_cookie(request: Request, response: Response, name: str, value: str | None) -> None:
    """None takes the cookie away."""
    response.set_cookie(
        _cookie_name(request, name),
        quote(value or "", safe=""),
        max_age=_YEAR if value else 0,
        path=request.scope["root_path"] or "/",
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )


def refuse_other_sites(request: Request) -> None:
    """SameSite is not enough: it counts another port or subdomain as the same site."""
    if request.method in {"GET", "HEAD"}:
        return
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site in {"same-origin", "none"}
    else:
        # Browsers send that header only to HTTPS and to localhost.
        origin = request.headers.get("origin")
        is_ours = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not is_ours:
        raise ForbiddenError("A request from another site needs a key in its Authorization header.")


def _cookie(request: Request, name: str) -> str:
    return unquote(request.cookies.get(_cookie_name(request, name), ""))


def _cookie_name(request: Request, name: str) -> str:
    # Cookies ignore ports, and two installations on one host must not sign each other out.
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"lookalike-{name}-{port}" if port.isascii() and port.isdigit() else f"lookalike-{name}"
