import json

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.pictures import jpeg, write_collection
from tests.support.search_page import (
    button,
    expect_grid,
    expect_tally,
    expect_title,
    find,
    mark,
    parameter,
    tile,
)

MARKUP = """<img src=x onerror="alert(1)"> & '100%' #1?"""


def put_entry(service, content, name, **fields):
    form = {"files": {"file": (name, content)}, "data": {"fields": json.dumps(fields)}}
    return service.call("PUT", "catalogue/A-17", **form)["image"]["id"]


@pytest.fixture
def portrait(indexed):
    """The only picture with a date, a caption and a field."""
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = "The harbour crane"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "1934:05:17 10:30:00"
    return put_entry(indexed, jpeg(50, size=(80, 120), exif=exif), "crane.jpg", donor="Vik=Berg")


def test_scrolling_loads_more_and_back_returns_to_the_spot(page, service, tmp_path):
    service.add_folder(write_collection(tmp_path / "many", each=17))
    ids = list(service.ids().values())
    page.goto("/")
    expect_grid(page, ids[:60])
    tile(page, ids[59]).scroll_into_view_if_needed()
    expect_grid(page, ids)
    tile(page, ids[-1]).get_by_role("link").click()

    ranked = service.search(image_id=ids[-1], limit=100)
    expect_grid(page, ranked[:60])
    # A mark must not shift the pages that follow.
    mark(page, ranked[0], "irrelevant")
    tile(page, ranked[59]).scroll_into_view_if_needed()
    expect_grid(page, ranked)
    page.go_back()
    expect_grid(page, ids)
    expect(tile(page, ids[-1])).to_be_in_viewport()


def test_filters_and_finding(page, indexed, portrait):
    query = indexed.ids()["across/0.jpg"]
    page.goto(f"/?image={query}")
    button(page, "Filters").click()
    sheet = page.get_by_role("dialog")
    expect(sheet.get_by_role("radio", name="Any")).to_be_checked()
    sheet.get_by_role("button", name="rising").click()
    assert_accessible(page)
    button(sheet, "Apply").click()
    expect_grid(page, indexed.search(image_id=query, filter={"folder": "rising"}))
    button(page, "Filters").click()
    sheet.get_by_role("radio", name="Portrait").check()
    button(sheet, "Close").click()
    expect(sheet).to_be_hidden()
    expect(page.locator(".chip")).to_have_count(1)
    button(page, "Folder rising").click()

    button(page, "Filters").click()
    sheet.get_by_role("radio", name="Portrait").check()
    typed = {"Taken from": "1934-05-17", "Taken until": "1934-05-17", "at least": "100"}
    for label, value in (typed | {"donor": "Vik=Berg"}).items():
        sheet.get_by_label(label).fill(value)
    button(sheet, "Apply").click()
    expect_grid(page, [portrait])
    page.reload()
    expect_grid(page, [portrait])
    expect(page.locator(".chip")).to_have_count(5)
    expect(button(page, "donor Vik=Berg")).to_be_visible()

    find(page, "upright")
    expect(page.get_by_text("No pictures match")).to_be_visible()
    button(page, "Clear filters").click()
    expect(page.locator(".tile")).to_have_count(13)
    find(page, "berg")
    expect_grid(page, [portrait])
    tile(page, portrait).get_by_role("link").click()
    expect_title(page, "Similar to crane.jpg")


def test_the_large_view(page, indexed, portrait, folder):
    ids = indexed.ids()
    *_, before, neighbour, _ = ids.values()
    (folder / "copies").mkdir()
    (folder / "copies/again.jpg").write_bytes(
        indexed.send("GET", f"images/{before}/original").read()
    )
    indexed.rescan()
    page.goto("/")
    mark(page, portrait, "enlarge")
    viewer = page.get_by_role("dialog", name="crane.jpg")
    for fact in ["The harbour crane", "May 17, 1934", "A-17", "Vik=Berg", "13 of 13"]:
        expect(viewer).to_contain_text(fact)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the original").click()
    assert download.value.suggested_filename == "crane.jpg"

    page.keyboard.press("ArrowLeft")
    button(page, "Previous picture").click()
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text("In 2 places")
    assert parameter(page, "open") == str(before)

    button(page, "Delete from the collection").click()
    button(page, "Delete").click()
    expect(tile(page, before)).to_have_count(0)
    assert before not in indexed.ids().values()
    page.keyboard.press("Escape")
    expect(tile(page, neighbour).get_by_role("link")).to_be_focused()

    mark(page, portrait, "enlarge")
    viewer.get_by_role("link", name="Vik=Berg").click()
    expect_grid(page, [portrait])
    expect(viewer).to_be_hidden()


def test_names_and_fields_stay_text(page, indexed, folder):
    (folder / MARKUP).mkdir()
    (folder / MARKUP / f"{MARKUP}.jpg").write_bytes(content := jpeg(7))
    indexed.rescan()
    odd = put_entry(indexed, content, "plain.jpg", **{"<b>": MARKUP})
    page.goto("/")
    find(page, MARKUP)
    expect_grid(page, [odd])
    mark(page, odd, "enlarge")
    expect(page.get_by_role("dialog").get_by_role("link", name=MARKUP)).to_have_count(2)
    page.get_by_role("dialog").get_by_role("link", name=MARKUP).first.click()
    page.reload()
    expect(page.locator(".chip")).to_have_text(f"Folder {MARKUP}")
    tile(page, odd).get_by_role("link").click()
    expect_title(page, f"Similar to {MARKUP}.jpg")
    expect(page.locator("[onerror], b")).to_have_count(0)


def test_failures_say_why_and_offer_a_way_on(page, indexed, console):
    console.allow("404|ERR_FAILED")
    page.route("**/images?*", lambda route: route.abort(), times=1)
    page.goto("/?image=999")
    expect(page.get_by_text("There is no picture 999.")).to_be_visible()
    page.get_by_role("link", name="Browse the collection").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    button(page, "Try again").click()
    expect_grid(page, indexed.ids().values())


def test_export_what_was_marked(page, indexed):
    ids = indexed.ids()
    page.goto(f"/?image={ids['across/0.jpg']}")
    mark(page, ids["rising/1.jpg"])
    expect_tally(page, 1, 0)
    button(page, "Export").click()
    page.get_by_label("Marked relevant").check()
    with page.expect_download() as download:
        button(page, "Download").click()
    _, row = download.value.path().read_text().splitlines()
    assert "rising/1.jpg" in row
