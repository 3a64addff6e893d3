"""The pictures of docs/duplicates.md."""

import io

from PIL import Image
from playwright.sync_api import Page

from benchmarks.edits import saved
from scripts.scenes import scene
from tests.support.service import Service


def _show_copies(page: Page, service: Service) -> None:
    for name in ("cat", "coffee"):
        original = service.send("GET", f"images/{service.ids()[f'{name}/{name}-1.jpg']}/original")
        photo = Image.open(io.BytesIO(original.content))
        service.upload(saved(photo, 25), f"{name}-email.jpg")
        service.upload(
            saved(photo.crop((40, 20, photo.width - 20, photo.height - 25))), f"{name}-cropped.jpg"
        )
        service.upload(saved(photo.reduce(2)), f"{name}-small.jpg")
    service.post("duplicates/search")
    service.work()
    page.goto("/duplicates")
    page.locator(".group").first.wait_for()


scene("duplicates")(_show_copies)


@scene("duplicates-comparison", color_scheme="dark")
def comparison(page: Page, service: Service) -> None:
    _show_copies(page, service)
    page.get_by_role("button", name="Compare cat-cropped.jpg").click()
    page.locator(".sheet").wait_for()
