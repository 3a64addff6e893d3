"""The pictures of docs/administration.md and docs/catalogue.md."""

import random
from itertools import batched

from playwright.sync_api import Locator, Page

from scripts.scenes import scene
from tests.support.service import Service

THEMES = {
    **dict.fromkeys(["astronaut", "rocket", "galaxies"], "space"),
    **dict.fromkeys(["tissue", "retina"], "medicine"),
}
SHEET = """File name;Subject;Year
cat-1.jpg;Cat;2012
coffee\\coffee-1.jpg;Espresso;2014
rocket-1;Launch;2015
dog-1.jpg;Dog;2013
cat/cat-1.jpg;Cat;2013
"""


@scene("admin-collection")
def collection(page: Page, service: Service) -> None:
    folder = service.installation.files.root.with_name("scans")
    folder.mkdir()
    (folder / "harbour.jpg").touch()
    service.add_folder(folder)
    page.goto("/admin")
    page.get_by_text("harbour.jpg").wait_for()


@scene("admin-learning", viewport={"width": 1280, "height": 900})
def learning(page: Page, service: Service) -> None:
    """The simulated users look for themes, since untrained search already knows each subject."""
    theme = {key: THEMES.get(path.split("/")[0], "everyday") for path, key in service.ids().items()}
    queries = random.Random(0).sample(sorted(theme), len(theme))
    for some, learner in zip(batched(queries, 18, strict=True), ("lrml", None, None), strict=True):
        for query in some:
            shown = service.search(image_id=query, metric=1)
            service.log_session(query, {key: theme[key] == theme[query] for key in shown})
        service.train(learner=learner)
    page.goto("/admin#learning")
    page.locator(".quality-plot").wait_for()


@scene("admin-compare", color_scheme="dark")
def compare(page: Page, service: Service) -> None:
    service.simulate_sessions(40)
    service.train(learner="lrml")
    page.goto(f"/admin#compare?image={service.ids()['coffee/coffee-1.jpg']}")
    page.locator("#right-results .tile").first.wait_for()


@scene("admin-import")
def importing(page: Page, _: Service) -> Locator:
    page.goto("/admin#transfer")
    sheet = {"name": "catalogue.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.get_by_label("CSV file").set_input_files(sheet)
    page.get_by_role("button", name="Import fields").click()
    page.get_by_role("table").wait_for()
    return page.locator("#transfer-section .card").first
