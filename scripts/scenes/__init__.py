"""The scenes that scripts/screenshots photographs. Every module in this folder is searched.

    @scene("history", color_scheme="dark")
    def history(page: Page, service: Service) -> None:
        service.simulate_sessions(5)
        page.goto("/history")
        page.locator(".session-card").first.wait_for()

That makes docs/images/history.webp, of the window or of a locator that the scene returns. Each
scene has its own copy of the installation in samples.py, and a page signed in as its admin.
"""

from collections.abc import Callable
from typing import Any

from playwright.sync_api import Locator, Page

from tests.support.service import Service

type Scene = Callable[[Page, Service], Locator | None]

SCENES: dict[str, tuple[Scene, dict[str, Any]]] = {}


def scene(name: str, **options: Any) -> Callable[[Scene], Scene]:
    """The options are those of a Playwright context, such as `viewport`."""

    def register(arrange: Scene) -> Scene:
        SCENES[name] = arrange, options
        return arrange

    return register
