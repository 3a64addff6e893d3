"""The pages. They hold no data: their scripts call the public API."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

from lookalike.web import callers
from lookalike.web.guard import Audience

PAGES: dict[str, tuple[str, Audience]] = {
    "/": ("search", "searcher"),
    "/explore": ("explore", "searcher"),
    "/history": ("history", "searcher"),
    "/duplicates": ("duplicates", "admin"),
    "/admin": ("admin", "admin"),
    "/docs": ("api", "anyone"),
    "/sign-in": ("sign_in", "anyone"),
}

router = APIRouter(include_in_schema=False)
_templates = Environment(loader=PackageLoader("lookalike.templates", ""), autoescape=True)


def _page(name: str, audience: Audience) -> Callable[[Request], Response]:
    def show(request: Request) -> Response:
        caller = callers.identify(request)
        is_allowed = audience == "anyone" or (caller and (audience != "admin" or caller.is_admin))
        # Signing in at the page's own address keeps a shared link intact.
        page = name if is_allowed else "sign_in"
        template = _templates.get_template(f"{page}.html")
        html = template.render(root=request.scope["root_path"], page=page, caller=caller)
        response = HTMLResponse(html) if is_allowed else HTMLResponse(html, 401, callers.CHALLENGE)
        callers.welcome_visitor(request, response)
        return response

    return show


for path, (name, audience) in PAGES.items():
    router.get(path)(_page(name, audience))
