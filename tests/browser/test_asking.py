"""The ways to ask, other than by clicking a picture."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.pictures import jpeg
from tests.support.require import load_or_skip
from tests.support.search_page import (
    button,
    drop,
    expect_grid,
    expect_title,
    find,
    mark,
    parameter,
    paste,
    saved_marks,
)


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        button(page, "Search with a picture").click()
    [(name, content)] = files.items()
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def test_choose_drop_or_paste_a_picture(page, indexed, console):
    page.goto("/")
    expect_title(page, "Collection")
    ways = [choose, paste, lambda page, files: drop(page, "#drop-to-search", files)]
    for send, category in zip(ways, ["across", "upright", "rising"], strict=True):
        send(page, {"mine.jpg": (content := jpeg(99, category))})
        ranked = [found["id"] for found in indexed.upload(content, path="search/upload")["results"]]
        expect_grid(page, ranked)
    page.reload()
    expect_title(page, "Similar to your picture")
    expect_grid(page, ranked)
    assert indexed.get("status")["images"] == 12

    console.allow("422")
    choose(page, {"page.jpg": b"<html>Not found</html>"})
    expect(page.get_by_role("alert")).to_contain_text("Could not search with page.jpg")
    expect_grid(page, ranked)


def test_crop_a_region_and_then_a_region_of_that(page, indexed):
    def expect_crop(box):
        with page.expect_response("**/uploads/crops") as answer:
            page.keyboard.press("Enter")
        assert answer.value.request.post_data_json["box"] == pytest.approx(box, abs=0.01)
        expect(page.get_by_role("dialog")).to_be_hidden()
        expect_grid(page, indexed.search(upload_id=parameter(page, "upload")))

    page.goto(f"/?image={indexed.ids()['across/0.jpg']}")
    button(page, "Crop").click()
    surface = page.locator("#cropper")
    size = surface.bounding_box()
    start, end = ({"x": size["width"] * x, "y": size["height"] * x} for x in (0.9, 0.4))
    surface.drag_to(surface, source_position=start, target_position=end)
    assert_accessible(page)
    expect_crop([0.4, 0.4, 0.9, 0.9])

    button(page, "Crop").click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Shift+ArrowDown")
    expect_crop([0.18, 0.2, 0.78, 0.82])


def test_search_by_words(page, service):
    load_or_skip(lambda _: service.installation.extractors.load("siglip2"))
    across, upright = (service.upload(jpeg(0, c), f"{c}.jpg")["id"] for c in ("across", "upright"))
    service.call("PATCH", "features/siglip2", json={"enabled": True})
    service.work()
    page.goto("/")
    expect(page.get_by_role("searchbox")).to_have_accessible_name("Describe a picture")
    find(page, "vertical stripes")
    expect_grid(page, [upright, across])
    mark(page, upright)
    assert saved_marks(page, service) == {upright: True}
    assert service.get("sessions")["items"][0]["query"] == {"text": "vertical stripes"}

    find(page, "across.jpg")
    button(page, "Show names that match").click()
    expect_grid(page, [across])
