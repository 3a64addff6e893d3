"""Chromium, and a port for it to reach an in-process service on."""

import shutil
import threading
from contextlib import contextmanager

import uvicorn
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from lookalike.web.server import listen

# The headless shell does the same in two thirds of the time.
_NAMES = "chromium-headless-shell", "chromium", "chromium-browser"
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
PATIENCE_MS = 60_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
# The browser's own interface and spare process take three quarters of a new window's CPU time.
# From AimEnabled on, these are from Playwright's list, which this one replaces.
_FEATURES_OFF = """
    InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxPopup WebUIReloadButton
    SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose PaintHolding
    NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch
"""


@contextmanager
def running_chromium():
    flags = ["--disable-gpu", f"--disable-features={','.join(_FEATURES_OFF.split())}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@contextmanager
def listening(service):
    """Serves it from a thread, and gives its URL."""
    config = uvicorn.Config(
        service.http.app, log_config=None, access_log=False, timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def sign_in(context, key):
    assert context.request.post("/api/v1/sign-in", data={"key": key}).ok


def assert_accessible(page):
    """No serious or critical axe-core finding in what the page shows now."""
    results = Axe().run(page)
    findings = results.response["violations"]
    serious = [found["id"] for found in findings if found["impact"] in {"serious", "critical"}]
    assert not serious, "".join(map(results.generate_report, serious))
