"""`page` shows the test's `service`, so add `indexed` for pictures and call `service.work()` for
background work. A module that needs another server overrides `url`.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_KEY
from tests.support.browser import (
    CHROMIUM,
    DESKTOP,
    PATIENCE_MS,
    listening,
    running_chromium,
    sign_in,
)
from tests.support.require import require


class Console:
    """Gathers errors. The browser counts each 4xx or 5xx answer as one."""

    def __init__(self):
        self.errors = []
        self._allowed = []

    def allow(self, pattern):
        """For errors that the test provokes, such as `allow("404")`."""
        self._allowed.append(pattern)

    def watch(self, context):
        context.on("weberror", lambda event: self.errors.append(event.error.stack))
        context.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and not any(re.search(p, message.text) for p in self._allowed):
            self.errors.append(f"{message.text} ({message.location['url']})")


@pytest.fixture(scope="session")
def chromium():
    require(CHROMIUM, "chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def url(service):
    with listening(service) as address:
        yield address


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def open_page(chromium, url, console):
    """Opens a blank page in a browser profile of its own. An error in it fails the test.

    Takes a key, or None to stay signed out, and Playwright's context options, such as `**PHONE`.
    """
    contexts = []

    def opened(key=ADMIN_KEY, **options):
        defaults = DESKTOP | {"base_url": url, "reduced_motion": "reduce", "locale": "en-GB"}
        contexts.append(context := chromium.new_context(**defaults | options))
        context.set_default_timeout(PATIENCE_MS)
        console.watch(context)
        if key:
            sign_in(context, key)
        return context.new_page()

    yield opened
    for context in contexts:
        context.close()
    assert not console.errors


@pytest.fixture
def page(open_page):
    """Signed in as the admin. `page.goto("/history")` opens a path."""
    return open_page()
