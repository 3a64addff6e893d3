"""The pictures of docs/exploring.md."""

from playwright.sync_api import Page

from scripts.scenes import scene
from tests.support.service import Service


def _cluster_and_name(service: Service) -> None:
    service.post("clusterings", k=8)
    service.work()
    for cluster in service.get("clusterings/latest")["clusters"]:
        folders = sorted({path.split("/")[0] for path in service.ids(cluster=cluster["id"])})
        name = " and ".join(folders).capitalize()
        service.call("PATCH", f"clusters/{cluster['id']}", json={"name": name})


@scene("explore")
def mosaics(page: Page, service: Service) -> None:
    _cluster_and_name(service)
    page.goto("/explore")
    page.locator(".cluster").first.wait_for()


@scene("explore-map", color_scheme="dark")
def whole_map(page: Page, service: Service) -> None:
    _cluster_and_name(service)
    page.goto("/explore#map")
    page.locator(".map-tile .loaded").nth(len(service.ids()) - 1).wait_for()
