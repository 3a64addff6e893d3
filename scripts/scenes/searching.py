"""The pictures of docs/searching.md and the README."""

from playwright.sync_api import Page, expect

from scripts.scenes import scene
from tests.support.service import Service


@scene("search")
def marked_results(page: Page, service: Service) -> None:
    ids = service.ids()
    # Neither portraits nor medical pictures suit a front page, least of all with a red cross.
    for path in ids:
        if path.startswith(("astronaut", "cameraman", "retina", "tissue")):
            service.call("DELETE", f"images/{ids[path]}")
    page.goto(f"/?image={ids['cat/cat-1.jpg']}")
    tiles = page.locator(".tile")
    for rank in (0, 1, 3):
        tiles.nth(rank).locator(".relevant").click()
    for rank in (5, 8):
        tiles.nth(rank).locator(".irrelevant").click()
    expect(page.locator("#save-state")).to_have_text("Saved")
    tiles.nth(2).hover()


@scene("crop")
def cropping(page: Page, service: Service) -> None:
    page.goto(f"/?open={service.ids()['cat/cat-1.jpg']}")
    page.get_by_role("button", name="Crop").click()
    surface = page.locator("#cropper")
    surface.drag_to(
        surface, source_position={"x": 200, "y": 110}, target_position={"x": 630, "y": 300}
    )


@scene("filters", color_scheme="dark")
def filtering(page: Page, _: Service) -> None:
    page.goto("/?orientation=landscape")
    page.locator(".tile").first.wait_for()
    page.get_by_role("button", name="Filters").click()
    page.locator("#folder-list button").first.wait_for()
