"""Arranges each scene in Chromium, and saves it."""

import io
import pkgutil
import shutil
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, expect

from lookalike.workflows.pool import Pool
from scripts.scenes import SCENES
from scripts.scenes.samples import write_samples
from tests.support.api import ADMIN_KEY, wait_for
from tests.support.browser import DESKTOP, PATIENCE_MS, listening, running_chromium, sign_in
from tests.support.service import Service, open_service

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FEATURES = "classic,dinov2"
PICTURES_IN_VIEW_ARE_LOADED = """[...document.images].every((image) => image.complete
    || !image.checkVisibility() || image.getBoundingClientRect().top > innerHeight)"""


def photograph(name: str, browser: Browser, service: Service) -> None:
    arrange, options = SCENES[name]
    defaults = DESKTOP | {"device_scale_factor": 1.25, "reduced_motion": "reduce"}
    with listening(service) as url, browser.new_context(base_url=url, **defaults | options) as tab:
        tab.set_default_timeout(PATIENCE_MS)
        sign_in(tab, ADMIN_KEY)
        page = tab.new_page()
        subject = arrange(page, service) or page
        # Screenshots have no scroll bar to leave room for.
        page.evaluate("document.documentElement.style.scrollbarGutter = 'auto'")
        wait_for(lambda: page.evaluate(PICTURES_IN_VIEW_ARE_LOADED))
        Image.open(io.BytesIO(subject.screenshot())).save(IMAGES / f"{name}.webp", quality=80)
    print(f"docs/images/{name}.webp")


def main(names: list[str]) -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    if unknown := set(names) - SCENES.keys():
        sys.exit(f"There is no scene {min(unknown)}. Choose from {', '.join(SCENES)}.")
    IMAGES.mkdir(exist_ok=True)
    expect.set_options(timeout=PATIENCE_MS)
    with TemporaryDirectory() as scratch, closing(Pool()) as pool, running_chromium() as browser:
        original = Path(scratch, "data")
        with open_service(pool, data_dir=original, features=FEATURES) as service:
            service.add_folder(write_samples(Path(scratch, "samples")))
        for name in names or SCENES:
            copy = shutil.copytree(original, Path(scratch, f"data-{name}"))
            with open_service(pool, data_dir=copy, features=FEATURES) as service:
                photograph(name, browser, service)


if __name__ == "__main__":
    main(sys.argv[1:])
